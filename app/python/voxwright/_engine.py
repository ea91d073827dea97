"""The one engine of the process: its device, who may use it when, and its progress bar."""

import atexit
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from ._errors import Error, UsageError, error_from, warn
from ._native import core

Value = TypeVar("Value")


@dataclass(frozen=True)
class Device:
    """An OpenCL device. `use_device` takes its number."""

    number: int
    name: str
    platform: str
    is_gpu: bool
    memory_bytes: int


class _Progress:
    """Shows how far one call has come, once it has taken a second."""

    def __init__(self) -> None:
        self.callback: Callable[[float], object] | bool = True
        self._start = 0.0
        self._bar: Any = None

    def advance(self, fraction: float) -> None:
        if callable(self.callback):
            self.callback(fraction)
            return
        self._start = self._start or time.monotonic()
        if self._bar is None and self.callback and time.monotonic() > self._start + 1 and _has_audience():
            from tqdm import tqdm  # Importing it takes longer than most calls.

            self._bar = tqdm(total=1, leave=False, bar_format="{l_bar}{bar}| {elapsed}")
        if self._bar is not None:
            self._bar.update(fraction - self._bar.n)

    def end(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._start, self._bar = 0.0, None


def _has_audience() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class _Owner:
    """Lets one call at a time use the engine, which runs without the GIL."""

    def __init__(self) -> None:
        self.engine: core.Engine | None = None
        self.progress = _Progress()
        # Reentrant, so that a call from a callback gets an error and no deadlock.
        self._lock = threading.RLock()
        self._is_busy = False
        self._process = 0
        self._is_exiting = False

    def call(self, work: Callable[[], Value]) -> Value:
        if self._process not in (0, os.getpid()):
            raise Error('OpenCL does not survive a fork; start processes with multiprocessing.get_context("spawn").')
        self._process = os.getpid()
        with self._lock:
            if self._is_busy:
                raise Error("Voxwright cannot be called from a progress callback or a signal handler.")
            self._refuse_after_exit()
            try:
                self._is_busy = True
                return work()
            except core.Error as failure:
                raise error_from(failure) from None
            finally:
                self._is_busy = False
                self.progress.end()

    def start(self, choice: str = "", memory_bytes: int = 0) -> core.Engine:
        engine = core.Engine(choice, memory_bytes)
        engine.on_progress(self._advance)
        self.engine = engine
        warn(engine.warnings())
        return engine

    def finish(self) -> None:
        """A daemon thread must leave the engine before the drivers are unloaded."""
        self._is_exiting = True
        if self._process == os.getpid():
            with self._lock:
                pass

    def _refuse_after_exit(self) -> None:
        if self._is_exiting and threading.current_thread() is not threading.main_thread():
            raise SystemExit

    def _advance(self, fraction: float) -> None:
        # Python runs its signal handlers on the way in here, which is how Ctrl+C cancels.
        self._refuse_after_exit()
        self.progress.advance(fraction)


_owner = _Owner()
atexit.register(_owner.finish)


def with_engine(work: Callable[[core.Engine], Value]) -> Value:
    """Every use of the device goes through here."""
    return _owner.call(lambda: work(_owner.engine or _owner.start()))


def translated(work: Callable[[], Value]) -> Value:
    """For a call of the compiled module that needs no device."""
    try:
        return work()
    except core.Error as failure:
        raise error_from(failure) from None


def _described(own: core.DeviceDescription) -> Device:
    return Device(own.number, own.name, own.platform, own.is_gpu, own.memory_bytes)


def devices() -> list[Device]:
    """All OpenCL devices. If there is none, the error says what to install."""
    return [_described(own) for own in _owner.call(core.devices)]


def device() -> Device:
    """The device in use. Unless `use_device` has chosen one, it is the best that computes correctly."""
    return _described(with_engine(lambda engine: engine.device()))


def use_device(choice: int | Literal["gpu", "cpu"] | None = None, *, memory: int | None = None) -> Device:
    """Compute on this device from now on, with at most `memory` bytes of it. Existing volumes stay usable."""
    if memory is not None and not 0 < memory < 2**62:
        raise UsageError(f"memory must be a positive number of bytes, not {memory}.")
    text = "" if choice is None else str(choice)
    return _described(_owner.call(lambda: _owner.start(text, int(memory or 0)).device()))


def set_progress(callback: Callable[[float], object] | bool) -> None:
    """Choose how long work shows its progress.

    True, the default, draws a bar in a terminal or a notebook, and False draws none. A function gets the share that
    is done, from 0 to 1, and may raise an exception to cancel the work.
    """
    _owner.progress.callback = callback

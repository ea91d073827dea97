"""Memory, threads, signals, and the window's process."""

import os
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest

import voxwright as vw

ROOT = Path(__file__).parents[2]
# Work that takes far longer than one report of progress, on any device.
SLOW = 'vw.run(np.random.default_rng(0).random((96, 256, 256)), *["nl-means:radius=4"] * 300)'


@pytest.fixture
def fresh_settings():
    yield
    vw.set_progress(True)
    vw.use_device()


def test_volumes_leave_a_full_device_and_large_ones_go_in_slabs(grains, fresh_settings):
    large = np.tile(grains, (200, 1, 1))
    earlier = vw.run(vw.Volume(large, 1), "threshold:low=500", "label")
    wanted = vw.measure(earlier)
    vw.use_device(memory=8 << 20)
    many = [vw.Volume(np.full((16, 128, 128), n, np.float32)) for n in range(20)]
    assert [np.asarray(vw.dilate(own))[3, 4, 5] for own in many] == list(range(20))
    labels = vw.label(vw.threshold(vw.Volume(large, 1), 500))
    np.testing.assert_array_equal(labels, earlier)
    np.testing.assert_equal(dict(vw.measure(labels)), dict(wanted))


def test_a_loop_does_not_pile_up_memory(grains, fresh_settings, tmp_path, monkeypatch):
    # With nowhere to put them, volumes that piled up would be an error.
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))
    vw.use_device(memory=4 << 20)
    total = vw.Volume(np.zeros(grains.shape, np.float32))
    for _ in range(200):
        total = vw.combine(total, grains)
    np.testing.assert_array_equal(total, 200.0 * grains)


def test_threads_take_turns(grains):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda low: np.asarray(vw.threshold(grains, low)), range(100, 140)))
    np.testing.assert_array_equal(results, [grains >= low for low in range(100, 140)])


def test_other_threads_run_meanwhile_and_a_callback_cancels(scan, fresh_settings):
    ticks, seen, done = [], [], threading.Event()

    def tick():
        while not done.wait(0.001):
            ticks.append(1)

    def watch(fraction):
        seen.append((fraction, len(ticks)))
        with pytest.raises(vw.Error, match="progress callback"):
            vw.invert(scan)
        if fraction > 0 and len(seen) > 3:
            raise LookupError

    vw.set_progress(watch)
    # Without switches of its own, the interpreter lets the other thread run only where the GIL is released.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    thread = threading.Thread(target=tick)
    thread.start()
    try:
        with pytest.raises(LookupError):
            eval(SLOW)
    finally:
        done.set()
        sys.setswitchinterval(interval)
    assert 0 < seen[-1][0] < 1
    assert seen[-1][1] > seen[-2][1]
    vw.set_progress(False)
    assert vw.invert(scan).shape == scan.shape


def test_ctrl_c_cancels_and_a_bar_is_drawn(python):
    finished = python(f"""
        import os, signal, sys, threading, time

        class Terminal:
            text = ""
            def isatty(self): return True
            def flush(self): pass
            def write(self, text): self.text += text

        def interrupt():
            while "%" not in sys.stderr.text:
                time.sleep(0.05)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.stderr = Terminal()
        threading.Thread(target=interrupt, daemon=True).start()
        try:
            {SLOW}
        except KeyboardInterrupt:
            print("cancelled", np.asarray(vw.dilate(np.ones((2, 2, 2)))).sum())
    """)
    assert (finished.returncode, finished.stdout) == (0, "cancelled 8.0\n")


def test_a_fork_is_refused_and_a_busy_daemon_thread_lets_the_process_end(python):
    finished = python(f"""
        import os, threading
        volume = vw.Volume(np.ones((2, 2, 2)))
        if (child := os.fork()) == 0:
            try:
                vw.invert(volume)
            except vw.Error as error:
                print(error, flush=True)
            os._exit(0)
        os.waitpid(child, 0)
        busy = threading.Event()
        vw.set_progress(lambda fraction: busy.set())
        threading.Thread(target=lambda: {SLOW}, daemon=True).start()
        busy.wait()
    """)
    assert finished.returncode == 0, finished.stderr
    assert "spawn" in finished.stdout


def test_without_a_driver_it_says_what_to_install(python, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OCL_ICD")}
    finished = python("vw.gaussian(np.ones((2, 2, 2)))", env={**environment, "OCL_ICD_VENDORS": str(tmp_path)})
    assert finished.returncode == 1
    assert "pocl-opencl-icd" in finished.stderr and "pip install intel-opencl-rt" in finished.stderr


def test_without_opengl_it_computes_and_says_what_drawing_needs(python, tmp_path):
    (tmp_path / "libEGL.so.1").write_text("no library")
    paths = f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    code = "volume = vw.dilate(np.ones((2, 2, 2))); print(np.sum(volume)); vw.render(volume)"
    finished = python(code, env={**os.environ, "LD_LIBRARY_PATH": paths})
    assert finished.stdout == "8.0\n"
    assert "libegl1" in finished.stderr


def test_the_window_gets_files_that_stay_only_for_a_scene(scan, grains, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(vw.Error, match="tarball"):
        vw.show(scan)

    window = tmp_path / "voxwright"
    window.write_text(f'#!/bin/sh\n/bin/cp "$2" "$4" "{tmp_path}"\n')
    window.chmod(0o755)
    vw.show(scan, labels=grains > 500)
    np.testing.assert_array_equal(vw.read(tmp_path / "volume.nrrd"), grains)
    np.testing.assert_array_equal(vw.read(tmp_path / "labels.nrrd"), grains > 500)
    assert not list(tmp_path.glob("data/**/*.nrrd"))

    window.write_text("#!/bin/sh\necho work.vxscene\n")
    with pytest.warns(vw.VoxwrightWarning, match="a scene may need them"):
        vw.show(scan)
    assert len(list(tmp_path.glob("data/**/*.nrrd"))) == 1


def test_the_example_notebook_finds_its_grains(tmp_path):
    notebook = nbformat.read(ROOT / "examples/grains.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3
    assert len((tmp_path / "grains.csv").read_text().splitlines()) == 1 + 64


@pytest.mark.filterwarnings("ignore::voxwright.VoxwrightWarning")
def test_the_code_of_the_manual_runs(scan, strokes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("sand.nrrd", "ct.nrrd", "visit_2.nrrd"):
        scan.write(name)
    vw.Volume(strokes, kind="labels").write("strokes.nrrd")
    pages = (ROOT / "README.md").read_text("utf-8") + (ROOT / "docs/python.md").read_text("utf-8")
    blocks = re.findall(r"```python\n(.*?)```", pages, re.DOTALL)
    exec("".join(blocks), {})
    assert len(blocks) > 2 and (tmp_path / "organs.seg.nrrd").exists()

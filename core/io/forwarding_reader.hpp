#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// The base of a reader that wraps another. It passes on all that is known of the file, and leaves the voxels to
/// its subclass.
class ForwardingReader : public Reader {
public:
    explicit ForwardingReader(std::shared_ptr<Reader> inner) : inner_(std::move(inner)) {}

    [[nodiscard]] const Header& header() const override { return inner_->header(); }
    [[nodiscard]] Choices choices() const override { return inner_->choices(); }
    [[nodiscard]] std::vector<Path> files() const override { return inner_->files(); }
    void check_unchanged() const override { inner_->check_unchanged(); }
    [[nodiscard]] std::uint32_t former_background() const override { return inner_->former_background(); }

protected:
    [[nodiscard]] Reader& inner() const { return *inner_; }

private:
    std::shared_ptr<Reader> inner_;
};

}  // namespace voxwright

#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// The base class of a reader that wraps another. It forwards the file's metadata, and the subclass reads the voxels.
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

#pragma once

#include <memory>
#include <typeinfo>
#include <utility>

namespace voxwright {

/// What a step gives.
enum class DataType { volume, table, surfaces, model };

/// A value that is no volume, such as a `Table` or a model. It is immutable, so copies share it, and two are equal only
/// if they share it. It may be empty.
class Object {
public:
    Object() = default;
    template <typename T>
    explicit Object(std::shared_ptr<const T> value) : value_(std::move(value)), type_(&typeid(T)) {}

    template <typename T>
    static Object of(T value) {
        return Object(std::make_shared<const T>(std::move(value)));
    }

    /// Null unless it holds a `T`.
    template <typename T>
    [[nodiscard]] std::shared_ptr<const T> as() const {
        return value_ && *type_ == typeid(T) ? std::static_pointer_cast<const T>(value_) : nullptr;
    }

    explicit operator bool() const { return value_ != nullptr; }
    bool operator==(const Object& other) const { return value_ == other.value_; }

private:
    std::shared_ptr<const void> value_;
    const std::type_info* type_ = nullptr;
};

}  // namespace voxwright

#include "app/window/dialogs/raw_dialog.hpp"

#include <cmath>

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/error.hpp"
#include "core/io/formats.hpp"
#include "core/statistics.hpp"

namespace voxwright {

namespace {

constexpr int preview_side = 320;

QImage middle_slice(Reader& reader) {
    Header header = reader.header();
    const std::int64_t depth = std::exchange(header.grid.size[2], 1);
    if (header.bytes() > 1 << 27) throw Error("A slice is too large to preview.");
    Volume slice(header);
    reader.read(depth / 2, slice.bytes());
    Statistics statistics;
    statistics.add(header.type, slice.bytes());
    const QSize whole(narrow(slice.size()[0]), narrow(slice.size()[1]));
    QImage image(whole.scaled(preview_side, preview_side, Qt::KeepAspectRatio).expandedTo({1, 1}),
                 QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const double share = ValueRange{statistics.min, statistics.max}.fraction_of(
                slice.at({x * slice.size()[0] / image.width(), y * slice.size()[1] / image.height(), 0}));
            const int grey = share > 0 ? qRound(255 * std::min(share, 1.0)) : 0;
            image.setPixel(x, y, qRgb(grey, grey, grey));
        }
    }
    return image;
}

class RawDialog : public QDialog {
public:
    RawDialog(QWidget* parent, Path path) : QDialog(parent), path_(std::move(path)) {
        setWindowTitle("Open raw data");
        setAttribute(Qt::WA_DeleteOnClose);
        const RawLayout guess = RawLayout::find_in(path_.filename().string()).value_or(RawLayout{{256, 256, 1}});
        auto* form = new QFormLayout(this);
        for (int axis = 0; axis < 3; ++axis)
            sides_.at(axis) = counter(QString("raw_%1").arg("xyz"[axis]), 1, 999999, guess.size[axis]);
        skipped_ = counter("raw_skipped", 0, INT32_MAX, guess.skipped_bytes);
        for (const VoxelType type : all_voxel_types) type_->addItem(QString::fromStdString(std::string(name_of(type))));
        type_->setCurrentIndex(
            static_cast<int>(std::ranges::find(all_voxel_types, guess.type) - all_voxel_types.begin()));
        big_->setChecked(guess.is_big_endian);
        preview_->setMinimumSize(preview_side, preview_side);
        preview_->setAlignment(Qt::AlignCenter);
        for (QWidget* side : sides_) side->setToolTip("Along x, y and z. With a wrong width, the preview is sheared.");
        type_->setToolTip("The kind of number that each voxel is");
        big_->setToolTip("Try it if the preview is noise");
        skipped_->setToolTip("The length of a header before the voxels");
        form->addRow("Size, voxels", row_of({sides_[0], sides_[1], sides_[2]}));
        form->addRow("Type", row_of({type_, big_}));
        form->addRow("Bytes to skip", skipped_);
        form->addRow(preview_);
        form->addRow(note_);
        form->addRow(buttons_);
        connect(type_, &QComboBox::currentIndexChanged, this, [this] { refresh(); });
        connect(big_, &QCheckBox::toggled, this, [this] { refresh(); });
        connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
        refresh();
    }

    [[nodiscard]] RawLayout raw_layout() const {
        return {{sides_[0]->value(), sides_[1]->value(), sides_[2]->value()},
                all_voxel_types.at(type_->currentIndex()),
                big_->isChecked(),
                skipped_->value()};
    }

private:
    QSpinBox* counter(const QString& name, int least, int most, std::int64_t value) {
        auto* box = new QSpinBox;
        box->setObjectName(name);
        box->setRange(least, most);
        box->setValue(narrow(std::min<std::int64_t>(value, most)));
        connect(box, &QSpinBox::valueChanged, this, [this] { refresh(); });
        return box;
    }

    void refresh() {
        QPushButton* open = buttons_->button(QDialogButtonBox::Open);
        open->setEnabled(false);
        preview_->clear();
        try {
            const auto reader = open_volume(path_, {}, {.raw = raw_layout()});
            open->setEnabled(true);
            const auto& warnings = reader->header().warnings;
            note_->setText(warnings.empty() ? "That is just the size of the file."
                                            : QString::fromStdString(warnings.front().sentence()));
            preview_->setPixmap(QPixmap::fromImage(middle_slice(*reader)));
        } catch (const Error& failure) {
            note_->setText(failure.what());
        }
    }

    Path path_;
    std::array<QSpinBox*, 3> sides_{};
    QSpinBox* skipped_ = nullptr;
    QComboBox* type_ = new QComboBox;
    QCheckBox* big_ = new QCheckBox("Big-endian");
    QLabel* preview_ = new QLabel;
    QLabel* note_ = plain_label("hint");
    QDialogButtonBox* buttons_ = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
};

}  // namespace

void ask_for_raw_layout(QWidget* parent, const Path& path, const std::function<void(const RawLayout&)>& on_chosen) {
    auto* dialog = new RawDialog(parent, path);
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, on_chosen] { on_chosen(dialog->raw_layout()); });
    dialog->open();
}

}  // namespace voxwright

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTabWidget>
#include <QTableView>
#include <QTest>
#include <gmock/gmock.h>

#include "app/session/selection.hpp"
#include "app/window/editors/transfer_editor.hpp"
#include "app/window/panels/particle_rows.hpp"
#include "app/window/panels/size_plot.hpp"
#include "core/io/formats.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/process.hpp"

namespace voxwright::test {

namespace {

using testing::HasSubstr;

class ParticleWindow : public WindowTest {
protected:
    void SetUp() override {
        write_volume(scan_, grains());
        start(scan_);
        find_particles();
    }

    QTableView* table() const { return find<QTableView>("particle_table"); }
    QString label_in_row(int row) const { return table()->model()->index(row, 0).data().toString(); }
    QColor colour_at(const Vector3& index) const { return frame().pixelColor(pixel_of(Plane::axial, index)); }
    void click_at(QWidget* widget, QPoint point) {
        QTest::mouseClick(widget, Qt::LeftButton, {}, point);
        settle();
    }

    std::string scan_ = folder_ / "scan.nrrd";
};

TEST_F(ParticleWindow, FromAScanToASortedFilteredAndExportedTable) {
    ASSERT_EQ(table()->model()->rowCount(), 3);
    EXPECT_THAT(find<QLabel>("particle_summary")->text().toStdString(), HasSubstr("3 particles"));
    const QColor large = colour_at({14, 16, 20});
    EXPECT_GT(large.blue(), large.red() + 30);

    QHeaderView* header = table()->horizontalHeader();
    click_at(header->viewport(), {header->sectionViewportPosition(1) + 40, header->height() / 2});
    EXPECT_EQ(label_in_row(0), "3");

    // A row leads to its particle, and a particle to its row.
    click_at(table()->viewport(), table()->visualRect(table()->model()->index(0, 1)).center());
    EXPECT_THAT(session_.view.current().cursor, testing::ElementsAre(54, 36, 20));
    EXPECT_GT(frame().pixelColor(middle_of_3d()).red(), frame().pixelColor(middle_of_3d()).green() + 40);
    click_at(viewport(), pixel_of(Plane::axial, {14, 16, 20}));
    EXPECT_EQ(table()->selectionModel()->selectedRows().value(0).row(), 2);
    click_at(viewport(), middle_of_3d());
    EXPECT_EQ(table()->selectionModel()->selectedRows().value(0).row(), 0);
    click_at(viewport(), middle_of_3d() - QPoint(0, viewport()->view_layout().volume.height * 2 / 5));
    EXPECT_FALSE(table()->selectionModel()->hasSelection());

    auto* colouring = find<QComboBox>("particle_colour");
    // Letters are keys of the tools, so it is reached by the arrows.
    for (int row = 0; row < colouring->findText("Eq. diameter", Qt::MatchStartsWith); ++row)
        QTest::keyClick(colouring, Qt::Key_Down);
    settle();
    EXPECT_GT(colour_at({14, 16, 20}).red(), colour_at({14, 16, 20}).blue() + 30);

    auto* plot = dynamic_cast<SizePlot*>(find("size_plot"));
    drag(plot, QPoint(qRound(plot->axis().area.right()), 30), QPoint(qRound(plot->axis().x_of(20)), 30));
    EXPECT_EQ(table()->model()->rowCount(), 2);
    EXPECT_EQ(colour_at({14, 16, 20}).red(), colour_at({14, 16, 20}).blue());
    type_into("filter_high", "99");

    session_.exporter.export_table(folder_ / "window.csv", TableUnit::of(false, ""));
    settle();
    ASSERT_EQ(run_cli({"measure", scan_, "--recipe", "particles", "-o", folder_ / "cli.csv"}).status, 0);
    EXPECT_EQ(read_text(folder_ / "window.csv"), read_text(folder_ / "cli.csv"));
}

TEST(ParticleRows, AMillionAreSortedFilteredAndFound) {
    constexpr std::uint32_t count = 1000000;
    const auto table = std::make_shared<Table>(Table{{{"label"}, {"voxels"}}});
    const auto particles = std::make_shared<Particles>(Particles{.table = table});
    for (std::uint32_t label = 1; label <= count; ++label) {
        table->columns[0].values.push_back(label);
        table->columns[1].values.push_back(static_cast<double>(label * 7919ULL % count));
        particles->is_shown.push_back(label * 7919ULL % count % 2 != 0 ? 1 : 0);
    }
    ParticleRows rows;
    rows.display(particles, {});
    rows.sort(1, Qt::DescendingOrder);
    ASSERT_EQ(rows.rowCount({}), count / 2);
    EXPECT_EQ(table->values("voxels")[rows.row_in_table(0)], count - 1);
    EXPECT_EQ(rows.row_of(1), (count - 1 - 7919) / 2);
    EXPECT_EQ(rows.row_of(2), -1);
}

TEST_F(ParticleWindow, ThePeaksOfAVoteAreHandlesThatCanBePinned) {
    open_tab("Transfer function");
    click_row("steps", 3);
    EXPECT_NEAR(undecided_values(session_).value_or(ValueRange{}).low, 72, 3);
    type_into("zone_field", "1");
    const ValueRange found = undecided_values(session_).value_or(ValueRange{});
    EXPECT_NEAR(found.low, 40, 3);
    EXPECT_EQ(find<QLineEdit>("high_field")->text().toDouble(), found.high);
    const auto tinted = [&] {
        int count = 0;
        const QImage picture = frame();
        for (int x = 1; x < 60; ++x) {
            const QColor colour = picture.pixelColor(pixel_of(Plane::axial, centre_of({x, 45, 20})));
            count += colour.red() > colour.green() + 30 ? 1 : 0;
        }
        return count;
    };
    EXPECT_GT(tinted(), 10);

    auto* editor = dynamic_cast<TransferEditor*>(find("transfer_editor"));
    const auto handle_at = [&](double value) {
        return editor->position_of({.value = value, .opacity = 0.3}).toPoint();
    };
    drag(editor, handle_at(found.low), handle_at(70));
    const Invocation& vote = session_.project.current().selected()->invocation;
    EXPECT_NEAR(vote.level("low").value_or(0), 70, 1);
    EXPECT_FALSE(vote.level("high"));
    EXPECT_EQ(tinted(), 0);
    click("pin");
    EXPECT_EQ(session_.project.current().selected()->invocation.level("high"), found.high);
}

}  // namespace

}  // namespace voxwright::test

#include "filters/measure/decimation.hpp"

#include <OpenMesh/Core/Mesh/TriMesh_ArrayKernelT.hh>
#include <OpenMesh/Tools/Decimater/DecimaterT.hh>
#include <OpenMesh/Tools/Decimater/ModQuadricT.hh>

namespace voxwright {

namespace {

using HalfEdgeMesh = OpenMesh::TriMesh_ArrayKernelT<OpenMesh::DefaultTraitsDouble>;

/// Forbids a collapse that turns a triangle by more than 60 degrees. OpenMesh's own module for that moves the vertex
/// and normalises each normal, which takes most of the time.
template <typename Kernel>
class FoldGuard : public OpenMesh::Decimater::ModBaseT<Kernel> {
public:
    using Handle = OpenMesh::Decimater::ModHandleT<FoldGuard>;

    explicit FoldGuard(Kernel& mesh) : OpenMesh::Decimater::ModBaseT<Kernel>(mesh, true) {}

    float collapse_priority(const OpenMesh::Decimater::CollapseInfoT<Kernel>& collapse) override {
        const Kernel& mesh = this->mesh();
        for (auto edge = mesh.ccw_rotated_halfedge_handle(collapse.v0v1);;
             edge = mesh.ccw_rotated_halfedge_handle(edge)) {
            const auto next = mesh.to_vertex_handle(mesh.next_halfedge_handle(edge));
            if (next == collapse.v1) return FoldGuard::LEGAL_COLLAPSE;
            const auto& a = mesh.point(mesh.to_vertex_handle(edge));
            const auto side = mesh.point(next) - a;
            const auto before = side.cross(collapse.p0 - a);
            const auto after = side.cross(collapse.p1 - a);
            const double agreement = before.dot(after);
            if (agreement <= 0 || 4 * agreement * agreement < before.sqrnorm() * after.sqrnorm())
                return FoldGuard::ILLEGAL_COLLAPSE;
        }
    }
};

/// An exception would leave the decimater's heap behind, so this only asks it to stop.
class StopObserver : public OpenMesh::Decimater::Observer {
public:
    explicit StopObserver(const Progress& progress) : Observer(4096), progress_(progress) {}
    void notify(std::size_t /*step*/) override {}
    [[nodiscard]] bool abort() const override { return progress_.should_stop && progress_.should_stop(); }

private:
    const Progress& progress_;
};

void collapse_edges(HalfEdgeMesh& mesh, std::size_t triangles, bool forbids_folds, const Progress& progress) {
    OpenMesh::Decimater::DecimaterT<HalfEdgeMesh> decimater(mesh);
    OpenMesh::Decimater::ModQuadricT<HalfEdgeMesh>::Handle quadrics;
    decimater.add(quadrics);
    decimater.module(quadrics).unset_max_err();
    FoldGuard<HalfEdgeMesh>::Handle folds;
    if (forbids_folds) decimater.add(folds);
    StopObserver observer(progress);
    decimater.set_observer(&observer);
    decimater.initialize();
    decimater.decimate_to_faces(0, triangles);
    progress.check();
    mesh.garbage_collection();
}

}  // namespace

void decimate(Mesh& mesh, std::size_t triangles, const Progress& progress) {
    if (mesh.triangles.size() <= triangles) return;
    HalfEdgeMesh own;

    own.request_face_status();
    own.request_edge_status();
    own.request_vertex_status();
    own.reserve(mesh.vertices.size(), mesh.triangles.size() * 3 / 2, mesh.triangles.size());
    // Quadrics lose their precision far from the origin.
    const Vector3 origin = mesh.vertices.front();
    for (const Vector3& vertex : std::exchange(mesh.vertices, {}))
        own.add_vertex({vertex.x - origin.x, vertex.y - origin.y, vertex.z - origin.z});
    for (const auto& [a, b, c] : std::exchange(mesh.triangles, {})) {
        if (!own.add_face(own.vertex_handle(a), own.vertex_handle(b), own.vertex_handle(c)).is_valid())
            throw std::logic_error("A surface is not a manifold.");
    }

    for (const bool forbids_folds : {true, false}) {
        if (own.n_faces() > triangles) collapse_edges(own, triangles, forbids_folds, progress);
    }

    for (const auto vertex : own.vertices()) {
        const HalfEdgeMesh::Point& point = own.point(vertex);
        mesh.vertices.push_back(origin + Vector3(point[0], point[1], point[2]));
    }
    for (const auto face : own.faces()) {
        auto* corner = mesh.triangles.emplace_back().data();
        for (const auto vertex : own.fv_ccw_range(face)) *corner++ = vertex.idx();
    }
}

}  // namespace voxwright

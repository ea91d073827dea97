#include "filters/measure/decimation.hpp"

#include <OpenMesh/Core/Mesh/TriMesh_ArrayKernelT.hh>
#include <OpenMesh/Tools/Decimater/DecimaterT.hh>
#include <OpenMesh/Tools/Decimater/ModNormalFlippingT.hh>
#include <OpenMesh/Tools/Decimater/ModQuadricT.hh>

namespace voxwright {

namespace {

using HalfEdgeMesh = OpenMesh::TriMesh_ArrayKernelT<OpenMesh::DefaultTraitsDouble>;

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
    OpenMesh::Decimater::ModNormalFlippingT<HalfEdgeMesh>::Handle flipping;
    if (forbids_folds) {
        decimater.add(flipping);
        decimater.module(flipping).set_max_normal_deviation(60);
    }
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
    own.request_face_normals();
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
    own.update_face_normals();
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

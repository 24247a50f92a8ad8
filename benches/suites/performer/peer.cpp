/* meshoptimizer's weld, then OpenMesh's add_face and circulators: peer SOUP MODE */
#include <meshoptimizer.h>

#include <OpenMesh/Core/Mesh/TriMesh_ArrayKernelT.hh>
#include <string>

#include "soup.h"

using Mesh = OpenMesh::TriMesh_ArrayKernelT<>;

static long walk(const Mesh &mesh, Mesh::VertexHandle vertex) {
    long sum = 0;
    for (auto edge = mesh.cvoh_ccwiter(vertex); edge.is_valid(); ++edge)
        sum += mesh.to_vertex_handle(*edge).idx() + mesh.face_handle(*edge).idx();
    return sum;
}

int main(int, char **argv) {
    const std::vector<float> soup = read_soup(argv[1]);
    const bool alternating = std::string(argv[2]) == "alternating";
    const size_t corners = soup.size() / 3;
    omerr().disable();
    measure([&] {
        std::vector<unsigned> remap(corners);
        size_t count = meshopt_generateVertexRemap(remap.data(), nullptr, corners, soup.data(), corners, 12);
        Mesh mesh;
        mesh.reserve(count, corners / 2 + corners / 16, corners / 3);
        long sum = 0;
        for (size_t first = 0; first < corners; first += 3) {
            Mesh::VertexHandle ends[3];
            for (size_t k = 0; k < 3; k++) {
                ends[k] = Mesh::VertexHandle(remap[first + k]);
                if (remap[first + k] == mesh.n_vertices()) mesh.add_vertex(Mesh::Point(&soup[3 * (first + k)]));
            }
            if (ends[0] != ends[1] && ends[1] != ends[2] && ends[2] != ends[0]) mesh.add_face(ends, 3);
            if (alternating) sum += mesh.find_halfedge(ends[0], ends[1]).idx();
        }
        for (auto vertex : mesh.vertices()) sum += walk(mesh, vertex);
        sink = sum;
    });
}

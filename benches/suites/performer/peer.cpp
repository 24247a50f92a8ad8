/* meshoptimizer's weld, then OpenMesh's add_face and circulators: peer SOUP MODE OTHER_SOUP

   meshoptimizer welds only whole arrays, so when a query follows each add, a hash table welds instead. */
#include <meshoptimizer.h>

#include <OpenMesh/Core/Mesh/TriMesh_ArrayKernelT.hh>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <unordered_map>

#include "soup.h"

using Mesh = OpenMesh::TriMesh_ArrayKernelT<>;

static long walk(const Mesh &mesh, Mesh::VertexHandle vertex) {
    long sum = 0;
    for (auto edge = mesh.cvoh_ccwiter(vertex); edge.is_valid(); ++edge)
        sum += mesh.to_vertex_handle(*edge).idx() + mesh.face_handle(*edge).idx();
    return sum;
}

using Bits = std::array<uint32_t, 3>;

struct HashOfBits {
    size_t operator()(const Bits &bits) const noexcept {
        return bits[0] * 0x9e3779b97f4a7c15 + bits[1] * 0xc13fa9a902a6328f + bits[2] * 0x91e10da5c79e7b1d;
    }
};

int main(int, char **argv) {
    const bool alternating = std::string(argv[2]) == "alternating";
    omerr().disable();
    measure(argv[1], argv[3], [&](const Soup &soup) {
        const size_t corners = soup.size() / 3;
        std::vector<unsigned> remap(alternating ? 0 : corners);
        std::unordered_map<Bits, unsigned, HashOfBits> numbers;
        Mesh mesh;
        if (!alternating) {
            size_t count = meshopt_generateVertexRemap(remap.data(), nullptr, corners, soup.data(), corners, 12);
            mesh.reserve(count, corners / 2 + corners / 16, corners / 3);
        }
        auto weld = [&](size_t corner) {
            if (!alternating) return remap[corner];
            Bits bits;
            memcpy(&bits, &soup[3 * corner], sizeof bits);
            return numbers.try_emplace(bits, unsigned(numbers.size())).first->second;
        };
        long sum = 0;
        for (size_t first = 0; first < corners; first += 3) {
            Mesh::VertexHandle ends[3];
            for (size_t k = 0; k < 3; k++) {
                const unsigned vertex = weld(first + k);
                ends[k] = Mesh::VertexHandle(vertex);
                if (vertex == mesh.n_vertices()) mesh.add_vertex(Mesh::Point(&soup[3 * (first + k)]));
            }
            if (ends[0] != ends[1] && ends[1] != ends[2] && ends[2] != ends[0]) mesh.add_face(ends, 3);
            if (alternating) sum += mesh.find_halfedge(ends[0], ends[1]).idx();
        }
        for (auto vertex : mesh.vertices()) sum += walk(mesh, vertex);
        sink = sum;
    });
}

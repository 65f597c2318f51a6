// /// script
// [tool.proofbook]
// inputs = ["_chip.h"]
// build = """
// set -- -std=c++17 -O2 -march=native -ffp-contract=fast -falign-loops=64 \
//   -fno-tree-vectorize -fno-tree-slp-vectorize matmul_ladder.cpp -o ladder
// c++ -fopenmp "$@" || c++ "$@"
// """
// run = "./ladder"
// claims.right = "Every version gives the right value for every element."
// claims.tiled = "Tiles make the naive product over 1.5 times as fast."
// claims.vectorized = "Vectors make the tiled product over 1.5 times as fast."
// ///
// C = A @ B in seven ways, in the shape of the first layer of the GPT's MLP.
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "_chip.h"

constexpr int M = 1024, K = 128, N = 512;
alignas(64) float A[M][K], B[K][N], C[M][N], PADDED[K][N + 16];

template <class Matrix> void naive(Matrix& b) {
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {
            float sum = 0;
            for (int k = 0; k < K; k++) sum += A[i][k] * b[k][j];
            C[i][j] = sum;
        }
}

void reordered() {
    memset(C, 0, sizeof C);
    for (int i = 0; i < M; i++)
        for (int k = 0; k < K; k++)
            for (int j = 0; j < N; j++) C[i][j] += A[i][k] * B[k][j];
}

// Four rows of C, two T wide. The rows of b lie `stride` floats apart.
template <class T> void tile(int i, int j, const float* b, int stride) {
    T sums[4][2] = {};
    for (int k = 0; k < K; k++) {
        // Without volatile, a compiler may load these again for each row.
        auto* row = (const volatile T*)(b + k * stride);
        T left = row[0], right = row[1];
        UNROLL for (int r = 0; r < 4; r++) {
            sums[r][0] += A[i + r][k] * left;
            sums[r][1] += A[i + r][k] * right;
        }
    }
    UNROLL for (int r = 0; r < 4; r++) {
        T* out = (T*)&C[i + r][j];
        out[0] = sums[r][0], out[1] = sums[r][1];
    }
}

template <class T> void tiled() {
    for (int j = 0; j < N; j += 2 * sizeof(T) / sizeof(float))
        for (int i = 0; i < M; i += 4) tile<T>(i, j, &B[0][j], N);
}

void packed(int first, int last) {
    alignas(64) float strip[K][2 * LANES];
    for (int j = 0; j < N; j += 2 * LANES) {
        for (int k = 0; k < K; k++) memcpy(strip[k], &B[k][j], sizeof strip[k]);
        for (int i = first; i < last; i += 4) tile<Vec>(i, j, strip[0], 2 * LANES);
    }
}

void threaded() {
#pragma omp parallel for num_threads(2)
    for (int half = 0; half < 2; half++) packed(half * M / 2, (half + 1) * M / 2);
}

int main() {
    // Small whole numbers add up exactly in any order, so == is a fair test.
    static int exact[M][N];
    for (auto& row : A) for (float& x : row) x = rand() % 17 - 8;
    for (auto& row : B) for (float& x : row) x = rand() % 17 - 8;
    for (int k = 0; k < K; k++) memcpy(PADDED[k], B[k], sizeof B[k]);
    for (int i = 0; i < M; i++)
        for (int k = 0; k < K; k++)
            for (int j = 0; j < N; j++) exact[i][j] += int(A[i][k]) * int(B[k][j]);

    double flops = 2.0 * M * K * N;
    std::vector<Job> jobs = {
        {"naive", flops, [] { naive(B); }},
        {"padded", flops, [] { naive(PADDED); }},
        {"reordered", flops, reordered},
        {"tiled", flops, tiled<float>},
        {"vectorized", flops, tiled<Vec>},
        {"packed", flops, [] { packed(0, M); }},
        {"threaded", flops, threaded},
        {"steady", 20 * flops, [] { for (int n = 0; n < 20; n++) threaded(); }},
    };
    int wrong = 0;
    for (Job& job : jobs) {
        for (auto& row : C) std::fill_n(row, N, NAN);
        job.run();
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j++) wrong += C[i][j] != exact[i][j];
    }
    time_in_turns(jobs, 7);

    printf("A: %d x %d, B: %d x %d\n", M, K, K, N);
    printf("wrong elements in all versions: %d\n", wrong);
#ifndef _OPENMP
    printf("this compiler has no OpenMP, so every version had one thread\n");
#endif
    printf("@measured flops = %.0f\n", flops);
    for (Job& job : jobs) {
        printf("@measured steps.%s.ms = %g\n", job.name, flops / job.rate() / 1e6);
        printf("@measured steps.%s.gflops = %g\n", job.name, job.rate());
        printf("@measured steps.%s.spread = %g\n", job.name, job.spread());
    }
    claim("right", wrong == 0);
    claim("tiled", jobs[3].rate() > 1.5 * jobs[0].rate());
    claim("vectorized", jobs[4].rate() > 1.5 * jobs[3].rate());
}

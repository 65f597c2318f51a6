// /// script
// [tool.proofbook]
// inputs = ["_chip.h"]
// build = """c++ -std=c++17 -O2 -march=native -ffp-contract=fast \
//   -fno-tree-vectorize -fno-tree-slp-vectorize chip_roofs.cpp -o roofs"""
// run = "./roofs"
// claims.chains = "Twelve independent sums go 2 to 16 times as fast as one."
// claims.lanes = "A vector does at least twice the arithmetic of a single number."
// claims.cache = "The nearest cache is read over 1.5 times as fast as memory."
// ///
// One core's two roofs: arithmetic with no memory, and memory with next to none.
#include "_chip.h"

constexpr long STEPS = 500'000, TOTAL = 256 << 20;
volatile float half = 0.5f;  // volatile: the compiler may not assume its value
template <class T> volatile T sink;  // nor skip the work that ends here

template <class T, int SUMS> void multiply_add() {
    T sums[SUMS], x = T{} + half;
    UNROLL for (int s = 0; s < SUMS; s++) sums[s] = T{} + half;
    for (long step = 0; step < STEPS; step++)
        UNROLL for (int s = 0; s < SUMS; s++) sums[s] = sums[s] * x + x;
    UNROLL for (int s = 0; s < SUMS; s++) sink<T> = sums[s];
}

// Reads TOTAL bytes, by going over one span again and again, in four streams.
void read(const Vec* data, long span) {
    Vec sums[8] = {};
    long part = span / sizeof(Vec) / 4;
    for (long done = 0; done < TOTAL; done += span)
        for (long i = 0; i < part; i += 2)
            UNROLL for (int s = 0; s < 8; s++)
                sums[s] += data[s / 2 * part + i + s % 2];
    UNROLL for (int s = 0; s < 8; s++) sink<Vec> = sums[s];
}

int main() {
    Vec* data = new Vec[TOTAL / sizeof(Vec)];
    std::fill_n(data, TOTAL / sizeof(Vec), Vec{} + half);
    std::vector<Job> jobs = {
        {"one_sum", 2.0 * STEPS, multiply_add<float, 1>},
        {"scalar", 2.0 * STEPS * 12, multiply_add<float, 12>},
        {"vector", 2.0 * STEPS * 12 * LANES, multiply_add<Vec, 12>},
        {"kib16", TOTAL, [=] { read(data, 16 << 10); }},
        {"kib256", TOTAL, [=] { read(data, 256 << 10); }},
        {"mib4", TOTAL, [=] { read(data, 4 << 20); }},
        {"memory", TOTAL, [=] { read(data, TOTAL); }},
    };
    time_in_turns(jobs, 15);

    printf("floats in a vector: %d\n@measured lanes = %d\n", LANES, LANES);
    for (int i = 0; i < 7; i++) {
        const char *kind = i < 3 ? "gflops" : "gb_per_s", *name = jobs[i].name;
        printf("@measured %s.%s = %g\n", kind, name, jobs[i].rate());
    }
    double spread = 0;
    for (Job& job : jobs) spread = std::max(spread, job.spread());
    printf("widest gap from a best time to its median: %.0f%%\n", 100 * spread);
    double gain = jobs[1].rate() / jobs[0].rate();
    claim("chains", 2 < gain && gain < 16);
    claim("lanes", jobs[2].rate() > 2 * jobs[1].rate());
    claim("cache", jobs[3].rate() > 1.5 * jobs[6].rate());
}

// What the two C++ proofs share: the widest vector of floats, and a clock.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <vector>

#if defined(__AVX512F__)
constexpr int LANES = 16;
#elif defined(__AVX__)
constexpr int LANES = 8;
#else
constexpr int LANES = 4;
#endif

// A Vec is LANES floats, and + and * work on all of them at once.
typedef float Vec __attribute__((vector_size(4 * LANES)));

// Writes out the next loop in full, so that its sums can stay in registers.
#define UNROLL _Pragma("GCC unroll 24")

struct Job {
    const char* name;
    double amount;  // FLOPs or bytes
    std::function<void()> run;
    std::vector<double> seconds = {};  // sorted

    double rate() const { return amount / seconds[0] / 1e9; }
    double spread() const { return seconds[seconds.size() / 2] / seconds[0] - 1; }
};

// The jobs take turns, so that a busy moment spoils none of them alone.
inline void time_in_turns(std::vector<Job>& jobs, int rounds) {
    using Clock = std::chrono::steady_clock;
    for (int round = 0; round < rounds; round++)
        for (Job& job : jobs) {
            auto start = Clock::now();
            job.run();
            std::chrono::duration<double> took = Clock::now() - start;
            job.seconds.push_back(took.count());
        }
    for (Job& job : jobs) std::sort(job.seconds.begin(), job.seconds.end());
}

inline void claim(const char* name, bool holds) {
    printf("@claim %s = %s\n", name, holds ? "true" : "false");
}

// /// script
// [tool.proofbook]
// build = "cc -O2 total.c -o total"
// run = "./total"
// claims.square = "The first fifty odd numbers add up to fifty squared."
// ///
#include <stdio.h>

int main(void) {
    int all = 0, odd = 0;
    for (int n = 1; n <= 100; n++) {
        all += n;
        odd += n % 2 * n;
    }
    printf("%d of %d\n", odd, all);
    printf("@measured sum.all = %d\n", all);
    printf("@measured sum.odd = %d\n", odd);
    printf("@claim square = %s\n", odd == 50 * 50 ? "true" : "false");
}

typedef struct {
  int a, b;
} pair;

constant int table[2] = {0, 7};

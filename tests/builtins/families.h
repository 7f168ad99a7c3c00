/* The tests, one file for each group of families. */
#ifndef KILN_TESTS_BUILTINS_FAMILIES_H
#define KILN_TESTS_BUILTINS_FAMILIES_H

/* These take the operands' type as their state. */
void math_is_within_bounds(void **state);
void integers_are_exact(void **state);
void conversions_round_and_saturate(void **state);
void halves_round(void **state);
void vector_functions_agree(void **state);

void fast_math_is_near(void **state);
void half_operators_agree(void **state);
void the_table_and_the_headers_agree(void **state);
void atomics_agree(void **state);
void integer_dot_products_are_exact(void **state);

void sub_groups_are_warps(void **state);
void sub_group_functions_agree(void **state);
void non_uniform_functions_agree(void **state);
void work_group_functions_agree(void **state);
void block_helpers_agree(void **state); /* its state is a kiln_language */

#endif

/* The sizes of a product, and where its operands lie in their buffers. */
#pragma once

typedef struct {
    long long rows, terms, columns;
    long long a_pitch, pitch; /* values from one row of a to the next, and of b and of c */
    long long stride;         /* values from one matrix of a stack to the next */
    long long adds;           /* the product is added to what c holds */
} Layout;

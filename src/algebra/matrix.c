/* The one matrix product. */
#include "algebra/matrix.h"

Matrix new_matrix(Arena *arena, int rows, int columns, Element diagonal, Element elsewhere)
{
    Matrix matrix = {rows, columns, NEW(arena, Element, (size_t)rows * columns)};
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            *entry(matrix, i, j) = i == j ? diagonal : elsewhere;
    return matrix;
}

/* A row at a time, and k outside j: neighbouring lets are independent, and a's row dies early. */
void matmul(Algebra *algebra, Matrix a, Matrix b, Matrix sum)
{
    for (int i = 0; i < a.rows; i++) {
        for (int k = 0; k < a.columns; k++) {
            bool closes = algebra->span && ((k + 1) % algebra->span == 0 || k + 1 == a.columns);
            for (int j = 0; j < b.columns; j++) {
                Element *total = entry(sum, i, j);
                *total = algebra->step(algebra, *entry(a, i, k), *entry(b, k, j), *total);
                if (closes)
                    *total = algebra->close(algebra, *total);
            }
        }
    }
}

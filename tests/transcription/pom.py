"""spec/social/pom.md. A POM is read as ``[row][column][rank - 1]``; an entry is (row, column)."""

from tests.transcription import arithmetic


def uniform(count):
    return [1 / count] * count


def empty(rows, columns, ranks):
    """POM-1"""
    return [[uniform(ranks) for _ in range(columns)] for _ in range(rows)]


def ranking(matrix):
    """POM-2"""
    distinct = {value for row in matrix for value in row}
    return [[1 + sum(other > value for other in distinct) for value in row] for row in matrix]


def worse_than(p, rank):
    return arithmetic.total(p[rank + 1 :])


def better_than(p, rank):
    return arithmetic.total(p[:rank])


def precedence(p_x, p_y):
    """POM-3"""
    return arithmetic.total([p_x[a] * worse_than(p_y, a) for a in range(len(p_x))])


def above(model, x, y):
    """POM-3, for two entries"""
    return precedence(model[x[0]][x[1]], model[y[0]][y[1]])


def comparisons(model, y):
    """POM-3, for each entry against ``y``"""
    return [
        [above(model, (row, column), y) for column in range(len(model[row]))]
        for row in range(len(model))
    ]


def given_order(p_x, p_y):
    """POM-4: q_x and q_y"""
    if precedence(p_x, p_y) <= 1e-12:
        p_x = p_y = uniform(len(p_x))
    chance, ranks = precedence(p_x, p_y), range(len(p_x))
    q_x = [p_x[a] * worse_than(p_y, a) / chance for a in ranks]
    q_y = [p_y[b] * better_than(p_x, b) / chance for b in ranks]
    return q_x, q_y


def weight(delta, chance):
    """POM-4: w"""
    return min(delta, max(1 - chance, 0.0))


def mixed(p, q, w):
    """POM-4"""
    return [arithmetic.stored(flushed((1 - w) * p[a] + w * q[a])) for a in range(len(p))]


def flushed(probability):
    """POM-5"""
    return 0.0 if probability < 1e-30 else probability


def add(model, x, y, delta):
    """POM-4"""
    if tuple(x) == tuple(y) or delta == 0:
        return
    p_x, p_y = model[x[0]][x[1]], model[y[0]][y[1]]
    q_x, q_y = given_order(p_x, p_y)
    w = weight(delta, precedence(p_x, p_y))
    model[x[0]][x[1]], model[y[0]][y[1]] = mixed(p_x, q_x, w), mixed(p_y, q_y, w)

def total(prices: list[int], discount: int) -> int:
    return sum(prices) + discount

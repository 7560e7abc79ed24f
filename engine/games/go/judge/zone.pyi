class Zone:
    size: int
    points: list[int]
    holds: list[int]

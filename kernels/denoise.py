import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray


# The photo arrives with the shape (H, W, 4).
def reference(photo: NDArray[np.uint8]) -> dict[str, object]:
    padded = np.pad(photo, ((1, 1), (1, 1), (0, 0)), mode="edge")
    squares = sliding_window_view(padded, (3, 3, 1))[..., 0]
    return {"clean": np.median(squares, axis=(-2, -1))}

float twice(float x) {
    return x * factor;
}

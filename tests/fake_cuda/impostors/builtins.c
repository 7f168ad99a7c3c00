/* What old_nvrtc.c opens. It only has to exist. */
const int nvrtc_builtins = 1;

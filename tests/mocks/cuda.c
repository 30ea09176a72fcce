// Stands for NVIDIA's driver for CUDA 13, with one GPU of compute capability MAJOR.0. The test adds
// the functions that need only succeed.

#ifndef MAJOR
#define MAJOR 7
#endif

enum { kCapabilityMajor = 75, kCapabilityMinor = 76 };

int cuDriverGetVersion(int* version) {
  *version = 13000;
  return 0;
}

int cuDeviceGetCount(int* count) {
  *count = 1;
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  *value = attribute == kCapabilityMajor ? MAJOR : attribute == kCapabilityMinor ? 0 : 32;
  return 0;
}

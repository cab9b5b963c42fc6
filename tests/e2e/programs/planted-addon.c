// An addon whose one function, burn(), spends its time in planted_native_loop.
#include <node_api.h>

__attribute__((noinline)) static void planted_native_loop(void) {
  volatile unsigned sum = 0;
  for (unsigned i = 0; i < 200000; i++) sum = (sum + i) % 9973;
}

static napi_value planted_burn(napi_env env, napi_callback_info info) {
  (void)info;
  napi_value result;
  planted_native_loop();
  napi_get_undefined(env, &result);
  return result;
}

NAPI_MODULE_INIT() {
  napi_value burn;
  napi_create_function(env, "burn", NAPI_AUTO_LENGTH, planted_burn, NULL, &burn);
  napi_set_named_property(env, exports, "burn", burn);
  return exports;
}

#include "world/atmosphere.h"

ad_air ad_standard_air(float altitude_m) {
    const float gas_constant = 287.053f;
    const float lapse_kpm = 0.0065f;
    const float earth_radius_m = 6356766;
    const float geopotential_m = altitude_m * earth_radius_m / (earth_radius_m + altitude_m);
    const float cooling_m = lesser(geopotential_m, 11000);
    const float temperature_k = 288.15f - lapse_kpm * cooling_m;
    const float log_pressure =
        (AD_GRAVITY_MPS2 / gas_constant) * (logarithm(temperature_k / 288.15f) / lapse_kpm -
                                            (geopotential_m - cooling_m) / temperature_k);
    const float pressure_pa = 101325 * exponential(log_pressure);
    return (ad_air){temperature_k, pressure_pa, pressure_pa / (gas_constant * temperature_k),
                    root(1.4f * gas_constant * temperature_k)};
}

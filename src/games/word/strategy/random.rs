//! Randomness for the search: SplitMix64 and integer arithmetic, so that every machine makes the same choices.

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.next()) * bound as u64) >> 32) as usize
    }

    /// A draw that exceeds `k * scale` about once in 2^k times.
    pub fn exponential(&mut self, scale: u32) -> u32 {
        // This is -log2 of a uniform draw, with 8 bits after the point. The leading zeros give the whole part, and the
        // bits after the first 1 approximate the fraction.
        let draw = self.next() | 1;
        let whole = draw.leading_zeros();
        let fraction = (!(draw << whole) >> 23) & 0xff;
        (((whole << 8) | fraction) * scale) >> 8
    }
}

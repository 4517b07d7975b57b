//! Long multiplication of decimal digits.

/// Working on this many digits at once keeps a product and its carries within 64 bits.
const LIMB_DIGITS: u32 = 9;
const BASE: u64 = 10_u64.pow(LIMB_DIGITS);

/// Digits come highest first. The product has no leading zero, so zero has no digits.
pub fn of(a: &[u8], b: &[u8]) -> Vec<u8> {
    let [a, b] = [a, b].map(limbs);
    let mut product = vec![0; a.len() + b.len()];
    for (shift, factor) in a.iter().enumerate() {
        let mut carry = 0;
        for (cell, limb) in product[shift..].iter_mut().zip(&b) {
            let sum = *cell + factor * limb + carry;
            *cell = sum % BASE;
            carry = sum / BASE;
        }
        product[shift + b.len()] = carry;
    }
    digits(&product)
}

/// Lowest first.
fn limbs(digits: &[u8]) -> Vec<u64> {
    let value = |chunk: &[u8]| chunk.iter().fold(0, |sum, &digit| sum * 10 + u64::from(digit));
    digits.rchunks(LIMB_DIGITS as usize).map(value).collect()
}

fn digits(limbs: &[u64]) -> Vec<u8> {
    let mut digits = Vec::new();
    for &limb in limbs {
        let mut rest = limb;
        for _ in 0..LIMB_DIGITS {
            digits.push((rest % 10) as u8);
            rest /= 10;
        }
    }
    while digits.last() == Some(&0) {
        digits.pop();
    }
    digits.reverse();
    digits
}

#[cfg(test)]
mod tests {
    fn digits(number: u128) -> Vec<u8> {
        number.to_string().trim_start_matches('0').bytes().map(|digit| digit - b'0').collect()
    }

    #[test]
    fn products_agree_with_machine_integers() {
        let factors = [0, 1, 25, 999_999_999, 1_000_000_000, 999_999_999_999_999_999, u64::MAX];
        for a in factors.map(u128::from) {
            for b in factors.map(u128::from) {
                assert_eq!(super::of(&digits(a), &digits(b)), digits(a * b), "{a} × {b}");
            }
        }
    }
}

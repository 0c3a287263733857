//! The limits on a module's shape. Within them wasmtime accepts it, and Cranelift's work is bounded.

use wasmparser::{FunctionBody, Operator, Parser, Payload, Result};

/// An ordinary bot is under a tenth of it.
pub const MODULE_BYTES: usize = 2 << 20;
const FUNCTION_BYTES: u64 = 512 << 10;
/// WebAssembly's engines allow 1,000 parameters, and 50,000 variables with them.
const PARAMETERS: u64 = 1000;
const VARIABLES: u64 = 49_000;
/// Cranelift follows each variable through each branch of its function. This is for all functions.
const VARIABLES_BY_BRANCHES: u64 = 20_000_000;

/// The limit that a module passes, in words. One that cannot be read for another reason is no
/// student's doing, and is left to fail when it is loaded.
pub fn excess(wasm: &[u8], most_bytes: usize) -> Option<String> {
    if wasm.len() > most_bytes {
        return Some(format!("{} MiB of compiled code", most_bytes >> 20));
    }
    in_functions(wasm).unwrap_or_else(|error| {
        let is_too_wide = error.message() == "function params size is out of bounds";
        is_too_wide.then(|| format!("{PARAMETERS} parameters in one function"))
    })
}

fn in_functions(wasm: &[u8]) -> Result<Option<String>> {
    let mut work = 0;
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::TypeSection(types) => types.into_iter().try_for_each(|it| it.map(drop))?,
            Payload::CodeSectionEntry(body) => {
                let (variables, branches) = count(&body)?;
                if body.as_bytes().len() as u64 > FUNCTION_BYTES {
                    let kib = FUNCTION_BYTES >> 10;
                    return Ok(Some(format!("{kib} KiB of compiled code in one function")));
                } else if variables > VARIABLES {
                    return Ok(Some(format!("{VARIABLES} variables in one function")));
                }
                work += variables * branches;
            }
            _ => {}
        }
    }
    let millions = VARIABLES_BY_BRANCHES / 1_000_000;
    Ok((work > VARIABLES_BY_BRANCHES)
        .then(|| format!("{millions} million variables times branches in its functions")))
}

/// A function's variables and branches.
fn count(body: &FunctionBody) -> Result<(u64, u64)> {
    let (mut variables, mut branches) = (0, 0);
    for run in body.get_locals_reader()? {
        variables += u64::from(run?.0);
    }
    for operator in body.get_operators_reader()? {
        branches += match operator? {
            Operator::Block { .. } | Operator::If { .. } | Operator::BrIf { .. } => 1,
            // The check of fuel is a branch too.
            Operator::Loop { .. } => 2,
            Operator::CallIndirect { .. } => 1,
            _ => 0,
        };
    }
    Ok((variables, branches))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In five bytes, which the format allows for any number.
    fn number(value: usize) -> Vec<u8> {
        (0..5).map(|at| (value >> (7 * at)) as u8 & 0x7f | if at < 4 { 0x80 } else { 0 }).collect()
    }

    fn module(parameters: usize, variables: usize, blocks: usize) -> Vec<u8> {
        let sized = |bytes: Vec<u8>| [number(bytes.len()), bytes].concat();
        let types = [vec![1, 0x60], sized(vec![0x7f; parameters]), vec![0]].concat();
        let code = [0x02, 0x40, 0x0b].repeat(blocks);
        let body = [vec![1], number(variables), vec![0x7f], code, vec![0x0b]].concat();
        let bodies = [vec![1], sized(body)].concat();
        [b"\0asm\x01\0\0\0\x01".to_vec(), sized(types), vec![3, 2, 1, 0, 10], sized(bodies)]
            .concat()
    }

    #[test]
    fn each_limit_is_named_and_a_module_within_them_is_valid() {
        let widest = module(1000, 49_000, 400);
        assert_eq!(excess(&widest, MODULE_BYTES), None);
        wasmtime::Module::validate(&wasmtime::Engine::default(), &widest).unwrap();
        for (wasm, limit) in [
            (module(1001, 0, 0), "1000 parameters"),
            (module(0, 49_001, 0), "49000 variables"),
            (module(0, 49_000, 410), "times branches"),
            (module(0, 0, 180_000), "KiB of compiled code in one function"),
            (module(0, 0, 700_000), "2 MiB"),
        ] {
            assert!(excess(&wasm, MODULE_BYTES).unwrap().contains(limit), "{limit}");
        }
        assert_eq!(excess(b"not wasm", MODULE_BYTES), None);
    }
}

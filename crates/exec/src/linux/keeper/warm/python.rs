//! Runs `quick_exit.py` in a held Python.

use std::fs::File;
use std::io;

use elf::ElfStream;
use elf::abi::PT_LOAD;
use elf::endian::NativeEndian;
use procfs::process::{MMapPath, MemoryMap, MemoryMaps};

use super::tracee::{Registers, Tracee};

const FUNCTIONS: [&str; 4] =
    ["Py_IsInitialized", "PyGILState_Ensure", "PyRun_SimpleString", "PyGILState_Release"];
/// It leaves no name behind, and on a Python that is too old for it, no message.
const STATEMENT: &str =
    concat!("try: exec(r'''", include_str!("quick_exit.py"), "''', {})\nexcept Exception: pass\0");

/// Does nothing to a process that is not Python. `spare` is an address with room for the statement.
pub fn quicken_exit(
    tracee: Tracee,
    at: &Registers,
    maps: &MemoryMaps,
    spare: u64,
) -> io::Result<()> {
    let Some([is_initialized, lock, run, unlock]) = maps.iter().find_map(functions_in) else {
        return Ok(());
    };
    if tracee.call_function(at, is_initialized, 0)? as i32 == 0 {
        return Ok(());
    }
    tracee.write(spare, STATEMENT.as_bytes())?;
    let state = tracee.call_function(at, lock, 0)?;
    tracee.call_function(at, run, spare)?;
    tracee.call_function(at, unlock, state).map(drop)
}

/// Their addresses, if this is where the interpreter's file begins.
fn functions_in(map: &MemoryMap) -> Option<[u64; 4]> {
    let MMapPath::Path(path) = &map.pathname else { return None };
    if map.offset != 0 || !path.file_name()?.to_str()?.contains("python") {
        return None;
    }
    let mut file = ElfStream::<NativeEndian, _>::open_stream(File::open(path).ok()?).ok()?;
    let first = file.segments().iter().find(|segment| segment.p_type == PT_LOAD)?;
    let shift = map.address.0.wrapping_sub(first.p_vaddr);
    let (symbols, names) = file.dynamic_symbol_table().ok()??;
    let addresses = FUNCTIONS.iter().filter_map(|wanted| {
        let mut defined = symbols.iter().filter(|symbol| !symbol.is_undefined());
        let found = defined.find(|symbol| names.get(symbol.st_name as usize).ok() == Some(wanted));
        Some(found?.st_value.wrapping_add(shift))
    });
    addresses.collect::<Vec<_>>().try_into().ok()
}

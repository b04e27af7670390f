//! Names the place of an instruction.

use elf::ElfBytes;
use elf::endian::NativeEndian;

use super::arch;

/// The instruction, its function, and its offset in the program's file.
pub fn describe(site: usize) -> String {
    let (text, program) = (arch::disassemble(site), arch::program());
    if !program.contains(&site) {
        return format!("`{text}` in a shared library");
    }
    let offset = (site - program.start) as u64;
    let function = function_at(offset).unwrap_or("an unknown function".into());
    format!("`{text}` in {function}, at {offset:#x}")
}

fn function_at(offset: u64) -> Option<String> {
    // The emulator has no /proc.
    let path = std::env::current_exe().ok();
    let file = std::fs::read(path.or_else(|| std::env::args_os().next().map(Into::into))?).ok()?;
    let file = ElfBytes::<NativeEndian>::minimal_parse(&file).ok()?;
    let (symbols, names) = file.symbol_table().ok()??;
    let mut symbols = symbols.iter();
    let symbol = symbols.find(|s| offset.wrapping_sub(s.st_value) < s.st_size)?;
    let name = names.get(symbol.st_name as usize).ok()?;
    Some(format!("{:#}", rustc_demangle::demangle(name)))
}

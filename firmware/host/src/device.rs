//! Building the device's programs, and running them under QEMU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::Result;

/// Where link.ld expects the random bytes, and how many.
pub const RANDOM_ADDRESS: usize = 64 << 10;
pub const RANDOM_BYTES: usize = 192 << 10;
/// QEMU's clock advances 2^this nanoseconds for each instruction.
const ICOUNT_SHIFT: u32 = 1;

pub struct Board {
    pub core: &'static str,
    pub target: &'static str,
    machine: &'static str,
    /// The rate of SysTick.
    megahertz: f64,
}

pub const M0: Board = Board {
    core: "Cortex-M0",
    target: "thumbv6m-none-eabi",
    machine: "microbit",
    megahertz: 16.0,
};
pub const M4: Board = Board {
    core: "Cortex-M4",
    target: "thumbv7em-none-eabi",
    machine: "mps2-an386",
    megahertz: 25.0,
};

/// What a program sends to the host.
pub struct Report {
    ticks: u32,
    /// Peak stack and static memory.
    pub memory: usize,
    pub samples: Vec<i32>,
}

impl Report {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let [ticks, memory, samples @ ..] = bytes.as_chunks().0 else {
            return Err("the program sent no report".into());
        };
        Ok(Self {
            ticks: u32::from_le_bytes(*ticks),
            memory: u32::from_le_bytes(*memory) as usize,
            samples: samples.iter().copied().map(i32::from_le_bytes).collect(),
        })
    }

    pub fn instructions(&self, board: &Board) -> f64 {
        f64::from(self.ticks) * 1e3 / board.megahertz / f64::from(1 << ICOUNT_SHIFT)
    }
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

fn built(path: &str) -> PathBuf {
    repository("firmware/device/target").join(path)
}

/// Runs a command to its end, and returns its output.
fn output(command: &mut Command) -> Result<Vec<u8>> {
    let name = command.get_program().display().to_string();
    let done = command
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output();
    let done = done.map_err(|error| format!("cannot run {name}: {error}"))?;
    if !done.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(done.stdout)
}

/// Writes what the builds and the runs read. A file that is right already keeps its date.
pub fn provide(tables: &str, random: &[u8]) -> Result<()> {
    fs::create_dir_all(built(""))?;
    for (name, bytes) in [("tables.rs", tables.as_bytes()), ("random.bin", random)] {
        if fs::read(built(name)).ok().as_deref() != Some(bytes) {
            fs::write(built(name), bytes)?;
        }
    }
    Ok(())
}

/// Runs a cargo command on the device's crate.
pub fn cargo(arguments: &[&str]) -> Result<()> {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(repository("firmware/device"));
    cargo.env("RUSTC_BOOTSTRAP", "1").env_remove("RUSTFLAGS");
    cargo.env("CARGO_TARGET_DIR", built(""));
    cargo.env("ISOGAUSS_TABLES", built("tables.rs"));
    output(cargo.args(arguments)).map(drop)
}

impl Board {
    fn elf(&self, program: &str) -> PathBuf {
        built(&format!("{}/release/{program}", self.target))
    }

    /// The bytes that the program puts in flash.
    pub fn image(&self, program: &str) -> Result<Vec<u8>> {
        let (elf, image) = (self.elf(program), built("image.bin"));
        let mut objcopy = Command::new("arm-none-eabi-objcopy");
        output(
            objcopy
                .args(["-O", "binary", "-j", ".text"])
                .arg(elf)
                .arg(&image),
        )?;
        Ok(fs::read(image)?)
    }

    /// The functions and lines that an address was compiled from, innermost first.
    pub fn source_of(&self, program: &str, address: u32) -> Result<String> {
        let mut addr2line = Command::new("arm-none-eabi-addr2line");
        addr2line.arg("-Cfipse").arg(self.elf(program));
        Ok(String::from_utf8(output(
            addr2line.arg(format!("{address:x}")),
        )?)?)
    }

    pub fn run(&self, program: &str) -> Result<Report> {
        let mut qemu = Command::new("qemu-system-arm");
        qemu.current_dir(built(""));
        qemu.args(["-M", self.machine, "-display", "none", "-semihosting"]);
        if self.machine == M0.machine {
            // The micro:bit's own 16 KB are too few for a batch of `knuth-yao`.
            qemu.args(["-global", "nrf51-soc.sram-size=65536"]);
        }
        qemu.args(["-serial", "none", "-monitor", "none"]);
        qemu.args(["-icount", &format!("shift={ICOUNT_SHIFT}"), "-device"]);
        qemu.arg(format!("loader,file=random.bin,addr={RANDOM_ADDRESS}"));
        Report::parse(&output(qemu.arg("-kernel").arg(self.elf(program)))?)
    }
}

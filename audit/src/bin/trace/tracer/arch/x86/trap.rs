//! The processor's own single-stepping, against which the stepper is checked.

use std::arch::asm;
use std::cell::RefCell;

use super::{Stepper, call, heap};

const TRAP_FLAG: usize = 1 << 8;
const MAX_STEPS: usize = 1 << 20;

thread_local! {
    static SITES: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

extern "C" fn on_trap(_: i32, _: *mut libc::siginfo_t, context: &libc::ucontext_t) {
    let site = context.uc_mcontext.gregs[libc::REG_RIP as usize] as usize;
    // It must not allocate. A repeated string instruction traps in each round.
    SITES.with_borrow_mut(|sites| {
        if sites.len() < MAX_STEPS && sites.last() != Some(&site) {
            sites.push(site);
        }
    });
}

impl Stepper {
    /// The address of each instruction of `guest`, by the trap flag, on the stack and the heap that
    /// [`Self::run`] would give it. Under the emulator, whose kernel has no signals, it is `None`.
    ///
    /// # Safety
    ///
    /// As for [`Self::run`].
    pub unsafe fn trap(&mut self, mut guest: &mut dyn FnMut()) -> Option<Vec<usize>> {
        if std::env::var_os("ISOGAUSS_EMULATED").is_some() {
            return None;
        }
        SITES.set(Vec::with_capacity(MAX_STEPS));
        let top = self.stack.as_mut_ptr_range().end;
        // SAFETY: the handler has the form that SA_SIGINFO asks for. R12 survives the call, so the
        // assembly can restore the stack, and it clears the flag that it sets.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_trap as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO;
            libc::sigaction(libc::SIGTRAP, &action, std::ptr::null_mut());
            heap::reset();
            heap::as_guest(|| {
                asm!(
                    "xchg rsp, r12",
                    "pushfq; or qword ptr [rsp], {flag}; popfq",
                    "call {call}",
                    "pushfq; xor qword ptr [rsp], {flag}; popfq",
                    "mov rsp, r12",
                    flag = const TRAP_FLAG,
                    call = sym call,
                    inout("r12") top => _,
                    in("rdi") &raw mut guest,
                    clobber_abi("C"),
                );
            });
        }
        let mut sites = SITES.take();
        // The last four are the assembly's own.
        sites.truncate(sites.len().saturating_sub(4));
        Some(sites)
    }
}

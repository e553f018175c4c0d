//! Who a process runs as, and who may use a pipe or a folder.

use std::ffi::c_void;
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{LocalFree, WIN32_ERROR};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, GetNamedSecurityInfoW,
    SDDL_REVISION_1, SE_FILE_OBJECT,
};
use windows_sys::Win32::Security::{
    ACCESS_ALLOWED_ACE, ACL, DACL_SECURITY_INFORMATION, GetAce, GetTokenInformation,
    OWNER_SECURITY_INFORMATION, PSID, SECURITY_ATTRIBUTES, TOKEN_ELEVATION, TOKEN_INFORMATION_CLASS,
    TOKEN_QUERY, TOKEN_USER, TokenElevation, TokenUser,
};
use windows_sys::Win32::System::Threading::{
    OpenProcess, OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION,
};

use super::{check, own, size_of_u32, wide};

/// The system and the administrators, who can read everything anyway, as root can.
const ALMIGHTY: [&str; 2] = ["S-1-5-18", "S-1-5-32-544"];
const ALLOWING_ENTRY: u8 = 0;
const DENYING_ENTRY: u8 = 1;

/// Memory that the system has allocated for us.
struct Allocated(*mut c_void);

impl Drop for Allocated {
    fn drop(&mut self) {
        // SAFETY: each call that fills one says to free it so, and null is allowed.
        unsafe { LocalFree(self.0) };
    }
}

fn check_code(code: WIN32_ERROR) -> io::Result<()> {
    if code == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(code.cast_signed())) }
}

/// # Safety
///
/// `sid` points to a security identifier.
unsafe fn text_of(sid: PSID) -> io::Result<String> {
    let mut text = null_mut();
    // SAFETY: the caller vouches for `sid`. The text ends in NUL, and is read before it is freed.
    unsafe {
        check(ConvertSidToStringSidW(sid, &raw mut text))?;
        let _text = Allocated(text.cast());
        Ok(String::from_utf16_lossy(std::slice::from_raw_parts(text, libc::wcslen(text))))
    }
}

/// The identifier is put behind the structure that points to it, and has 68 bytes at most.
#[repr(C)]
#[derive(Default)]
struct User(TOKEN_USER, [u32; 17]);

#[derive(PartialEq, Eq)]
pub struct Account {
    pub user: String,
    /// Whether it runs as administrator.
    pub is_elevated: bool,
}

impl Account {
    pub fn own() -> io::Result<Self> {
        Self::of(std::process::id())
    }

    pub fn of(process: u32) -> io::Result<Self> {
        // SAFETY: both calls give a new handle, and the first is open during the second.
        let token = unsafe {
            let process = own(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, process))?;
            let mut token = null_mut();
            check(OpenProcessToken(process.as_raw_handle(), TOKEN_QUERY, &raw mut token))?;
            own(token)?
        };
        let (mut user, mut elevation) = (User::default(), TOKEN_ELEVATION::default());
        // SAFETY: each class goes with its structure, and `user` has not moved since it was filled.
        unsafe {
            read_token(&token, TokenUser, &mut user)?;
            read_token(&token, TokenElevation, &mut elevation)?;
            Ok(Self { user: text_of(user.0.User.Sid)?, is_elevated: elevation.TokenIsElevated != 0 })
        }
    }
}

/// # Safety
///
/// `T` is what the system writes for `class`.
unsafe fn read_token<T>(token: &OwnedHandle, class: TOKEN_INFORMATION_CLASS, into: &mut T) -> io::Result<()> {
    let (into, mut written) = (std::ptr::from_mut(into).cast(), 0);
    // SAFETY: the call writes no more than the size that it is given.
    check(unsafe {
        GetTokenInformation(token.as_raw_handle(), class, into, size_of_u32::<T>(), &raw mut written)
    })
}

/// Gives this user every right, also to what a folder will hold, and nobody else any.
pub struct UserOnly(Allocated);

impl UserOnly {
    pub fn new() -> io::Result<Self> {
        let user = Account::own()?.user;
        let text = wide(format!("O:{user}D:P(A;OICI;FA;;;{user})"));
        let mut made = Allocated(null_mut());
        // SAFETY: the text ends in NUL, and the size need not be asked for.
        check(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                text.as_ptr(),
                SDDL_REVISION_1,
                &raw mut made.0,
                null_mut(),
            )
        })?;
        Ok(Self(made))
    }

    /// They point into `self`.
    pub fn attributes(&self) -> SECURITY_ATTRIBUTES {
        SECURITY_ATTRIBUTES {
            nLength: size_of_u32::<SECURITY_ATTRIBUTES>(),
            lpSecurityDescriptor: self.0.0,
            bInheritHandle: 0,
        }
    }
}

pub struct Access {
    pub is_ours: bool,
    pub admits_others: bool,
}

impl Access {
    pub fn to(path: &Path) -> io::Result<Self> {
        let user = Account::own()?.user;
        let is_trusted = |sid: &String| *sid == user || ALMIGHTY.contains(&sid.as_str());
        let (mut owner, mut list, mut descriptor) = (null_mut(), null_mut(), Allocated(null_mut()));
        let parts = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
        let path = wide(path);
        // SAFETY: the path ends in NUL. The owner and the list are null or lie in `descriptor`, which is freed last.
        unsafe {
            check_code(GetNamedSecurityInfoW(
                path.as_ptr(),
                SE_FILE_OBJECT,
                parts,
                &raw mut owner,
                null_mut(),
                &raw mut list,
                null_mut(),
                &raw mut descriptor.0,
            ))?;
            Ok(Self {
                is_ours: !owner.is_null() && is_trusted(&text_of(owner)?),
                admits_others: !admitted_by(list).is_some_and(|all| all.iter().all(is_trusted)),
            })
        }
    }
}

/// `None` where that may be anybody.
///
/// # Safety
///
/// `list` is null or points to an access control list.
unsafe fn admitted_by(list: *const ACL) -> Option<Vec<String>> {
    let mut admitted = Vec::new();
    // SAFETY: the caller vouches for the list. Every entry starts with a header, which says what follows.
    unsafe {
        for index in 0..list.as_ref()?.AceCount {
            let mut entry = null_mut();
            check(GetAce(list, index.into(), &raw mut entry)).ok()?;
            let entry = entry.cast::<ACCESS_ALLOWED_ACE>();
            match (*entry).Header.AceType {
                ALLOWING_ENTRY => admitted.push(text_of((&raw mut (*entry).SidStart).cast()).ok()?),
                DENYING_ENTRY => {}
                _ => return None,
            }
        }
    }
    Some(admitted)
}

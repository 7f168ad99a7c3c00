#include "os/windows/permissions.h"

#include <aclapi.h>

#include "base/error.h"

union sid {
  SID sid;
  char room[SECURITY_MAX_SID_SIZE];
};

static bool find_user(union sid *out) {
  CLEANUP(handle_close) HANDLE token = NULL;
  struct {
    TOKEN_USER facts;
    union sid room;
  } user;
  return OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
         GetTokenInformation(token, TokenUser, &user, sizeof user, &(DWORD){0}) &&
         CopySid(sizeof *out, out, user.facts.User.Sid);
}

/* The administrators can take any file anyway, and own those that an elevated program makes. */
static bool is_trusted(PSID who, union sid *user) {
  return EqualSid(who, user) || IsWellKnownSid(who, WinLocalSystemSid) ||
         IsWellKnownSid(who, WinBuiltinAdministratorsSid) || IsWellKnownSid(who, WinCreatorOwnerRightsSid);
}

static bool others_can_write(ACL *rules, union sid *user) {
  const DWORD changes = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE | WRITE_DAC | WRITE_OWNER |
                        GENERIC_WRITE | GENERIC_ALL;
  if (!rules) return true; /* as on FAT, which has no permissions */
  void *entry;
  for (DWORD i = 0; GetAce(rules, i, &entry); i++) {
    ACCESS_ALLOWED_ACE *rule = entry;
    bool allows =
        rule->Header.AceType == ACCESS_ALLOWED_ACE_TYPE || rule->Header.AceType == ACCESS_ALLOWED_CALLBACK_ACE_TYPE;
    bool applies_here = !(rule->Header.AceFlags & INHERIT_ONLY_ACE);
    if (allows && applies_here && rule->Mask & changes && !is_trusted(&rule->SidStart, user)) return true;
  }
  return false;
}

static void local_free(void **memory) { LocalFree(*memory); }

kiln_status permissions_check_private(HANDLE handle, const char *path) {
  union sid user;
  PSID owner = NULL;
  ACL *rules = NULL;
  CLEANUP(local_free) void *descriptor = NULL;
  DWORD cause = find_user(&user)
                    ? GetSecurityInfo(handle, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                      &owner, NULL, &rules, NULL, &descriptor)
                    : ERROR_NO_TOKEN;
  SetLastError(cause);
  if (cause != ERROR_SUCCESS) return FAIL(KILN_ERROR_IO, "can't examine \"%s\": %s", path, last_error_words());
  if (others_can_write(rules, &user))
    return FAIL(KILN_ERROR_IO, "others can write to \"%s\" (the Security tab of its Properties mends that)", path);
  if (!owner || !is_trusted(owner, &user)) return FAIL(KILN_ERROR_IO, "\"%s\" belongs to another user", path);
  return KILN_OK;
}

static bool allow_everything(ACL *rules, PSID who) {
  return AddAccessAllowedAceEx(rules, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE, FILE_ALL_ACCESS, who);
}

bool permissions_create_private_folder(const char *path) {
  CLEANUP(wide_free) wchar_t *wide = wide_path(path);
  union sid user;
  SID system = {SID_REVISION, 1, {SECURITY_NT_AUTHORITY}, {SECURITY_LOCAL_SYSTEM_RID}};
  union {
    ACL list;
    DWORD room[64];
  } rules;
  if (!wide || !find_user(&user) || !InitializeAcl(&rules.list, sizeof rules, ACL_REVISION) ||
      !allow_everything(&rules.list, &user) || !allow_everything(&rules.list, &system))
    return false;

  SECURITY_DESCRIPTOR descriptor;
  InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION);
  SetSecurityDescriptorDacl(&descriptor, TRUE, &rules.list, FALSE);
  SetSecurityDescriptorControl(&descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED); /* inherit nothing */
  return CreateDirectoryW(wide, &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), &descriptor, FALSE});
}

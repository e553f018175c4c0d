// Stands in for chrome.exe: takes its pipes as Chromium does, and passes them on to bridge.js on loopback.
// It first sends its process id and its arguments, each with a NUL, and then one more NUL.
#include <winsock2.h>
#include <windows.h>
#include <stdio.h>
#include <stdlib.h>

static SOCKET bridge;
static HANDLE commands, answers;

static DWORD WINAPI pass_commands(void *unused) {
  static char piece[65536];
  for (DWORD count; ReadFile(commands, piece, sizeof piece, &count, NULL);) send(bridge, piece, count, 0);
  // It does not end when its pipe does, so that a test can tell whether the job has ended it.
  return 0;
}

int wmain(int count, wchar_t **arguments) {
  for (int index = 1; index < count; index++) {
    unsigned in, out;
    if (swscanf(arguments[index], L"--remote-debugging-io-pipes=%u,%u", &in, &out) != 2) continue;
    commands = ULongToHandle(in);
    answers = ULongToHandle(out);
  }
  if (GetFileType(commands) != FILE_TYPE_PIPE || GetFileType(answers) != FILE_TYPE_PIPE) {
    fputs("the stand-in was given no pipes\n", stderr);
    return 2;
  }
  WSADATA started;
  WSAStartup(MAKEWORD(2, 2), &started);
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(getenv("TEST_BRIDGE_PORT")))};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  bridge = socket(AF_INET, SOCK_STREAM, 0);
  setsockopt(bridge, IPPROTO_TCP, TCP_NODELAY, (char *)&(BOOL){TRUE}, sizeof(BOOL));
  if (connect(bridge, (struct sockaddr *)&address, sizeof address) != 0) return 3;

  static char piece[65536];
  send(bridge, piece, sprintf(piece, "%lu", GetCurrentProcessId()) + 1, 0);
  for (int index = 0; index < count; index++)
    send(bridge, piece, WideCharToMultiByte(CP_UTF8, 0, arguments[index], -1, piece, sizeof piece, NULL, NULL), 0);
  send(bridge, "", 1, 0);

  CreateThread(NULL, 0, pass_commands, NULL, 0, NULL);
  DWORD written;
  for (int size; (size = recv(bridge, piece, sizeof piece, 0)) > 0;) WriteFile(answers, piece, size, &written, NULL);
  return 0;
}

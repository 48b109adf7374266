// Giving up a job that crashes or stalls, without ending the process.
//
// All that a job has made lies in its arena, so a signal handler can jump out
// of it. The job is first written to the ledger, in case the process dies all
// the same. Only the thread at fault writes, and only then, so a kill or a
// power cut blames nothing, and a job that succeeds pays nothing.

#include "tree.h"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

// Go's runtime has no use for this signal.
enum { REMINDER = SIGVTALRM };

typedef struct {
  const Job *job;
  Arena *arena;
  uint64_t deadline;
  volatile sig_atomic_t overdue;
  sigjmp_buf way_out;
} Guard;

static _Thread_local Guard *volatile guard;
static struct sigaction go_actions[NSIG];

// Unlike the clock, it stands still while the machine sleeps or runs something else.
static uint64_t cpu_nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// It only saves the next process from finding out again, so it may fail.
static void record(const Job *job, Outcome outcome) {
  int ledger = job->ledger ? open(job->ledger, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
  if (ledger < 0) return;
  Record entry = {job->key, outcome};
  (void)!write(ledger, &entry, sizeof entry);
  close(ledger);
}

void give_up(Outcome outcome) {
  Guard *own = guard;
  guard = NULL;
  record(own->job, outcome);
  siglongjmp(own->way_out, outcome);
}

static void on_fault(int number, siginfo_t *info, void *context) {
  Guard *own = guard;
  bool sent = info->si_code <= 0 || info->si_code == SI_USER;
  if (own && (!sent || info->si_pid == getpid())) { // another process's signal is not the job's doing
    if (own->overdue) give_up(STALLED);
    if (!own->job->uses_heap) give_up(CRASHED);
    record(own->job, CRASHED); // the C heap may be damaged or locked, so the process must end
  }
  go_actions[number].sa_sigaction(number, info, context);
}

// Jumping out at once could leave malloc's lock held. With its arena closed, the job
// faults at a harmless place. One that does not touch even that is in a loop of its own.
static void on_reminder(int number) {
  (void)number;
  Guard *own = guard;
  int interrupted = errno;
  if (own && cpu_nanos() > own->deadline) {
    if (own->overdue) give_up(STALLED);
    own->overdue = true;
    own->deadline = cpu_nanos() + own->job->patience / 10;
    mprotect(own->arena->base, own->arena->size, PROT_NONE);
  }
  errno = interrupted;
}

void remind(pthread_t thread) { pthread_kill(thread, REMINDER); }

// Go requires SA_ONSTACK, which also lets the handler run when the stack has overflowed.
void install_guard(void) {
  struct sigaction action = {.sa_flags = SA_ONSTACK | SA_RESTART};
  sigfillset(&action.sa_mask);
  action.sa_handler = on_reminder;
  sigaction(REMINDER, &action, NULL);
  action.sa_flags |= SA_SIGINFO;
  action.sa_sigaction = on_fault;
  const int faults[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigaction(faults[i], &action, &go_actions[faults[i]]);
}

Outcome run_guarded(Arena *arena, Job *job, const char *source, uint32_t length) {
  arena_reset(arena, length);
  Guard own = {.job = job, .arena = arena, .deadline = cpu_nanos() + job->patience};
  Outcome outcome;
  switch (sigsetjmp(own.way_out, true)) {
  case DONE:
    current_arena = arena;
    guard = &own;
    read_tree(job, source, length);
    guard = NULL;
    outcome = own.overdue ? STALLED : DONE; // it ended just as its arena was closed
    break;
  case STALLED: outcome = STALLED; break;
  case EXHAUSTED: outcome = EXHAUSTED; break;
  default: outcome = CRASHED;
  }
  current_arena = NULL;
  if (outcome != DONE) arena_unmap(arena);
  return outcome;
}

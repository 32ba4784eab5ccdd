// Package resilience holds the real CLIs and the built provider to what an
// unattended pipeline relies on: interrupts, rate limits, logs without secrets,
// oversized replies, shared state, and state that was written long ago.
package resilience

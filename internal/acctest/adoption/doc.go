// Package adoption tests, through real CLIs, the ways to bring an existing
// project in and keep it in step: query, the functions, modules/definitions,
// and the cut-over and drift examples. It has no code but its tests.
package adoption

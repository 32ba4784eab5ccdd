// Command envai-sandbox runs a local Envai Teams server until it is interrupted.
//
// Once it is listening it prints the provider's environment variables, as
// shell commands, on standard output. Everything else goes to standard error.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"terraform-provider-envai/internal/sandbox"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	options, err := parseFlags(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if err != nil {
		fmt.Fprintf(stderr, "envai-sandbox: %v\nRun envai-sandbox -help for the flags.\n", err)
		return 2
	}
	server, err := sandbox.Start(options)
	if err != nil {
		fmt.Fprintf(stderr, "envai-sandbox: %v\n", err)
		return 1
	}
	defer server.Close()

	fmt.Fprint(stdout, exports(server))
	fmt.Fprintf(stderr, "envai-sandbox: serving the %s API at %s until interrupted\n", options.Generation, server.URL)
	<-ctx.Done()
	return 0
}

func parseFlags(args []string, stderr io.Writer) (sandbox.Options, error) {
	options := sandbox.Options{NoRequestLog: true}
	flags := flag.NewFlagSet("envai-sandbox", flag.ContinueOnError)
	flags.StringVar(&options.Addr, "addr", "", "loopback `host:port` to listen on (default the address in -state, or a free port of 127.0.0.1)")
	flags.StringVar(&options.StateFile, "state", "", "`file` that keeps objects and credentials from one start to the next")
	flags.DurationVar(&options.Latency, "latency", 0, "time added to every request, such as 100ms")
	flags.IntVar(&options.RateLimit, "rate-limit", 0, "`requests` served a second before answering 429 (default no limit)")
	flags.Func("generation", "`API` to serve: current, or older for the older API without projects (default current)", func(name string) error {
		switch name {
		case "current":
			options.Generation = sandbox.Current
		case "older", "65-operation": // The second is the value that envai_capabilities reports.
			options.Generation = sandbox.Older
		default:
			return errors.New("want current or older")
		}
		return nil
	})
	flags.Func("quirks", "comma-separated `names` of undocumented behaviours to simulate: all, or any of\n  "+
		strings.Join(sandbox.QuirkNames(), "\n  "), func(names string) (err error) {
		for _, name := range splitList(names) {
			err = errors.Join(err, options.Quirks.Enable(name))
		}
		return err
	})
	flags.Func("models", "comma-separated model `ids` to add to the catalog", func(ids string) error {
		options.Models = append(options.Models, splitList(ids)...)
		return nil
	})
	turnsFile := flags.String("turns", "", "YAML or JSON `file` that scripts the answers to messages; edits apply without a restart")
	logging := flags.Bool("log", false, "print the method, path and status of each request")
	options.Middleware = func(server *sandbox.Server, handler http.Handler) http.Handler {
		logger := log.New(stderr, "envai-sandbox: ", 0)
		if *turnsFile != "" {
			reloader := &turnsReloader{server: server, file: *turnsFile, logger: logger, turns: options.Turns}
			handler = reloader.before(handler)
		}
		if *logging {
			handler = logRequests(handler, logger)
		}
		return handler
	}

	flags.SetOutput(io.Discard)
	err := flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		flags.SetOutput(stderr)
		flags.Usage()
	case err != nil:
	case flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case options.Latency < 0 || options.RateLimit < 0:
		err = errors.New("-latency and -rate-limit cannot be negative")
	case *turnsFile != "":
		options.Turns, err = sandbox.LoadTurns(*turnsFile)
	}
	return options, err
}

func splitList(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// exports prints every variable, even empty ones, so that no value from a real account stays set.
func exports(server *sandbox.Server) string {
	credentials := server.Credentials
	return fmt.Sprintf(`export ENVAI_BASE_URL=%s
export ENVAI_API_KEY=%s
export ENVAI_PROJECT_ID=%s
export ENVAI_EMAIL=%s
export ENVAI_PASSWORD=%s
`, server.URL, credentials.APIKey, credentials.ProjectID, credentials.Email, credentials.Password)
}

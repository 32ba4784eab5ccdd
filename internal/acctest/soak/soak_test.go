// Package soak drives the real CLIs through random configuration edits, outside
// edits and network faults. It compares what the server is left with to a model
// that shares no logic with the provider.
//
// A seed fixes the server, the edits and the faults. Terraform visits resources
// in no fixed order, so a fault may meet another request on a rerun.
package soak

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

const (
	defaultSeeds = "4"
	// stormyRounds is how many times a seed edits and applies under faults.
	stormyRounds = 4
	// maxApplies is how many applies the operator makes once the faults have stopped.
	maxApplies = 8
	planFile   = "saved.tfplan"
)

func TestAccSoak(t *testing.T) {
	seeds, err := strconv.Atoi(cmp.Or(os.Getenv("ENVAI_TEST_SOAK_SEEDS"), defaultSeeds))
	if err != nil || seeds < 1 {
		t.Fatal("ENVAI_TEST_SOAK_SEEDS must be a positive number")
	}
	// More at once than t.Parallel would run: a seed spends most of its time waiting out retries.
	var running errgroup.Group
	running.SetLimit(4 * runtime.GOMAXPROCS(0))
	for seed := 1; seed <= seeds; seed++ {
		running.Go(func() error {
			name := fmt.Sprintf("seed_%04d", seed)
			t.Run(name, func(t *testing.T) {
				t.Cleanup(func() {
					if t.Failed() {
						t.Logf("To run it again: make soak SEEDS=%d TESTFLAGS='-v -run TestAccSoak/%s'", seed, name)
					}
				})
				newTrial(t, uint64(seed)).run()
			})
			return nil
		})
	}
	_ = running.Wait() // a failure is reported through its subtest
}

// trial is one seed's world.
type trial struct {
	t    *testing.T
	seed uint64
	env  *acctest.Env
	cli  *acctest.CLI
	// openCLI makes a root module that is run by the same program as cli.
	openCLI  func(testing.TB) *acctest.CLI
	neighbor *neighbor // nil until the second state makes something
	hazards  []hazard
	// signatures counts the texts that other people have written.
	signatures atomic.Int64

	config *configuration
	// unmanaged holds, by id, what Terraform must leave exactly as it is.
	unmanaged map[string]object
	// imports are the import blocks that the operator has pasted in, by address.
	imports map[string]object
	// forced lists the workspaces that the operator has put in ENVAI_FORCE_DESTROY for the next run.
	forced []string
	// overwriteOnce makes the next run use on_drift = "overwrite".
	overwriteOnce bool
	// destroying makes every plan a destroy plan.
	destroying bool
	// whim makes the operator's free choices.
	whim dice
}

func newTrial(t *testing.T, seed uint64) *trial {
	t.Helper()
	tr := &trial{t: t, seed: seed, unmanaged: map[string]object{}, imports: map[string]object{}}
	tr.whim = tr.dice(0, forOperator)
	d := tr.dice(0, forServer)

	options := sandbox.Options{Seed: seed}
	if d.oneIn(3) {
		options.Generation = sandbox.Older
	}
	var quirks []string
	for _, name := range sandbox.QuirkNames() {
		// Each quirk has its own dice, so that a new one leaves the rest of a seed as it was.
		// A server that drops what it is sent can never match the configuration.
		if tr.dice(0, name).oneIn(2) && name != "unknown-config-dropped" {
			require.NoError(tr.t, options.Quirks.Enable(name))
			quirks = append(quirks, name)
		}
	}
	tr.env = acctest.New(t, options)
	tr.openCLI = pick(d, tr.env.Terraform, tr.env.Terraform, tr.env.Terraform, tr.env.OpenTofu)
	tr.cli = tr.openCLI(t)
	tr.cli.Env["GOGC"] = "400" // these processes are small and short, and many
	tr.cli.Env["ENVAI_ON_DRIFT"] = pick(d, "overwrite", "overwrite", "overwrite", "overwrite", "fail")
	t.Logf("%s, on_drift = %s, %s generation, quirks %s", tr.cli.Program, tr.cli.Env["ENVAI_ON_DRIFT"], options.Generation, quirks)

	tr.hazards = tr.drawHazards()
	t.Logf("hazards: %q", tr.hazards)

	tr.config = &configuration{
		logf: t.Logf, createFirst: d.oneIn(2), current: tr.env.Current(),
		withMemory: tr.meets(agentWrites), withInitialContent: tr.meets(initialContent),
	}
	tr.plantBystanders()
	return tr
}

func (tr *trial) run() {
	for round := 1; round <= stormyRounds; round++ {
		tr.t.Logf("round %d", round)
		if edits := tr.dice(round, forConfiguration); round == 1 {
			tr.config.populate(edits)
		} else {
			tr.config.edit(edits)
		}
		tr.applyInStorm(round)
		tr.applyUntil(func(bool) bool { return len(tr.imports) == 0 })
	}

	tr.t.Log("the faults stop")
	tr.applyUntil(func(succeeded bool) bool { return succeeded })
	tr.checkServerMatches()
	tr.cli.Settled()

	tr.t.Log("destroy")
	tr.destroying = true
	tr.applyInStorm(stormyRounds + 1)
	tr.applyUntil(func(bool) bool { return len(tr.readState(tr.cli)) == 0 })
	if tr.neighbor != nil {
		tr.neighbor.cli.Must("plan", "-detailed-exitcode")
	}
}

// applyInStorm lets other people make their edits, and then applies under faults.
func (tr *trial) applyInStorm(round int) {
	tr.meddle(tr.dice(round, forOutsiders), betweenRuns)

	network := tr.dice(round, forNetwork)
	first, second := tr.spoilWrites(network), tr.spoilWrites(network)
	tr.spoilReads(network, first)
	tr.spoilEveryRoute(tr.dice(round, string(wrongPrefix)), first)
	if late := tr.dice(round, forLateEdits); tr.meets(lateEdits) {
		first.afterPlan = func() { tr.meddle(late, afterPlan) }
		second.afterPlan = first.afterPlan
	}
	if succeeded := tr.apply(first); !succeeded && !tr.sawWrite() {
		tr.apply(second) // the plan stopped, and this round's writes have met no fault yet
	}
}

// applyUntil applies with no faults until done is content with the outcome.
func (tr *trial) applyUntil(done func(succeeded bool) bool) {
	succeeded := false
	for applies := 0; !done(succeeded); applies++ {
		if applies == maxApplies {
			tr.t.Fatalf("NO CONVERGENCE: %d applies without faults were not enough", maxApplies)
		}
		succeeded = tr.apply(&storm{settings: fields{}})
	}
}

// apply saves a plan and applies it, checks what must hold after any run, and does what its errors say.
func (tr *trial) apply(weather *storm) (succeeded bool) {
	if tr.overwriteOnce {
		weather.settings["on_drift"] = "overwrite"
	}
	tr.config.write(tr.cli, weather.settings, tr.imports)
	tr.cli.Env[forceVariable] = strings.Join(tr.forced, ",")

	before := tr.observe()
	atPlan := before
	var said []diagnostic
	planned := false
	tr.during(weather, func() {
		said, planned = tr.command("plan", "-out="+planFile, "-destroy="+strconv.FormatBool(tr.destroying))
		if !planned {
			return
		}
		if weather.afterPlan != nil {
			weather.afterPlan()
			before = tr.observe()
		}
		tr.env.Sandbox.Inject(weather.applyFaults...)
		var saidByApply []diagnostic
		saidByApply, succeeded = tr.command("apply", planFile)
		said = append(said, saidByApply...)
	})

	after := tr.observe()
	for address := range tr.imports {
		if after.state.at(address) != nil {
			delete(tr.imports, address)
		}
	}
	tr.noteRivals(weather, after)
	tr.noteRewrittenFiles(atPlan, before, after)
	tr.checkNothingLostUnseen(before, after)
	tr.checkUnmanagedUntouched(after)
	if !tr.destroying {
		tr.checkNothingDestroyed(before, after)
	}
	tr.noteLeftBehind(said, after)
	tr.checkNothingDropped(before, after)

	// What the operator allows "for one run" lasts until a run succeeds.
	if succeeded {
		tr.forced, tr.overwriteOnce = nil, false
		delete(tr.cli.Env, forceVariable)
	}
	for _, d := range said {
		tr.follow(d, after)
	}
	tr.acceptDrift(said)
	tr.checkNothingUntracked(tr.observe())
	// An apply that says this has left work for the next one.
	return succeeded && !slices.ContainsFunc(said, func(d diagnostic) bool { return d.says("The next plan shows the difference") })
}

// Each round and purpose has its own dice, so that one outcome does not shift every later draw.
const (
	forServer        = "server"
	forConfiguration = "configuration"
	forOutsiders     = "outsiders"
	forLateEdits     = "late edits"
	forNetwork       = "network"
	forOperator      = "operator"
)

type dice struct{ *rand.Rand }

func (tr *trial) dice(round int, purpose string) dice {
	return dice{rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, tr.seed, round, purpose))))}
}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

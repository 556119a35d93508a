// Command umlls checks UML and OCL models, on the command line or as a language server.
// It turns flags into requests and snapshots into reports, and must not analyse anything itself.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/fatih/color"
	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/analysis/project/ignore"
	"umlls/cmd/umlls/internal/disk"
	"umlls/cmd/umlls/internal/process"
	"umlls/cmd/umlls/internal/render"
	"umlls/lang/source"
	"umlls/server"
)

// The exit codes.
const (
	exitClean  = 0
	exitErrors = 1
	exitUsage  = 2
)

// errFound ends a command whose report has already said what is wrong with the model.
var errFound = errors.New("the model has errors")

// console is the world that a command runs in.
type console struct {
	folder   string
	in       io.Reader
	out, err io.Writer
	// terminal says that out is one, and colour that it wants that.
	terminal, colour bool
	// painted is out without the guard against control characters, for the report, which has its own.
	painted io.Writer
	// flush sends on what has been written to out.
	flush func() error
	// meter is nil unless err is a terminal.
	meter *render.Meter
	// timeout is the default of --timeout.
	timeout time.Duration
	// searchPath is what -I gives.
	searchPath *[]string
	exclude    *patterns
}

func main() {
	folder, err := os.Getwd()
	if err != nil {
		fmt.Fprintln(os.Stderr, "umlls:", err)
		os.Exit(exitUsage)
	}
	// A run is short or mostly idle, so some memory is well spent on fewer collections.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300)
	}
	c := console{folder: folder, in: os.Stdin, out: color.Output, err: color.Error, colour: !color.NoColor, timeout: check.DefaultTimeout}
	c.terminal = isTerminal(os.Stdout)
	if os.Getenv("TERM") != "dumb" && isTerminal(os.Stderr) {
		c.meter = render.NewMeter(c.err)
	}
	os.Exit(c.run(context.Background(), os.Args[1:]))
}

func isTerminal(file *os.File) bool {
	return isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd())
}

func (c console) run(ctx context.Context, arguments []string) int {
	root := &cobra.Command{
		Use:           "umlls",
		Long:          introduction,
		Example:       examples("check", "check --help"),
		SilenceUsage:  true,
		SilenceErrors: true,
		Version:       analysis.Version(),
	}
	defer c.meter.Stop()
	c.out, c.err = c.meter.Before(c.out), c.meter.Before(c.err)
	c.searchPath = root.PersistentFlags().StringArrayP("include", "I", nil,
		"also look in this `folder` for Alf units and imported files; repeatable")
	c.exclude = new(patterns)
	root.PersistentFlags().Var(c.exclude, "exclude", "leave this .gitignore pattern out of the search of a folder; repeatable")
	buffered, unbuffered := bufio.NewWriterSize(c.out, 64<<10), c.out
	c.out, c.painted, c.flush = buffered, buffered, buffered.Flush
	// What goes to a file or a program stays exact, such as a diff. Messages are always for a person.
	c.err = render.Terminal{Out: c.err}
	if c.terminal {
		c.out = render.Terminal{Out: buffered}
	}
	addGroup(root, "Check and mend",
		c.checkCommand(), c.fixCommand(), c.formatCommand(), c.testCommand(), c.compareCommand(), c.explainCommand())
	addGroup(root, "Ask", c.evalCommand(), c.findCommand(), c.boundsCommand(), c.reachCommand(), c.diagramCommand())
	addGroup(root, "Run", c.runCommand(), c.shellCommand(), c.applyCommand())
	addGroup(root, setUp, serveCommand(c.in, unbuffered), c.versionCommand())
	teachCompletion(root)
	root.SetArgs(arguments)
	root.SetOut(c.out)
	root.SetErr(c.err)
	rewordBuiltIns(root)
	err := root.ExecuteContext(ctx)
	if unwritten := buffered.Flush(); unwritten != nil {
		err = unwritten
	}
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFound):
		return exitErrors
	}
	_, _ = fmt.Fprintln(c.err, "umlls:", strings.TrimSpace(err.Error()))
	return exitUsage
}

func serveCommand(in io.Reader, out io.Writer) *cobra.Command {
	command := &cobra.Command{
		Use:   "serve",
		Short: "Speak the Language Server Protocol on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := server.Serve(command.Context(), in, out, disk.FS{}, process.AfterExit); err != nil {
				// The protocol asks for exit code 1 here.
				command.PrintErrln("umlls:", err)
				return errFound
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", true, "change nothing; editors pass it")
	command.Flags().Int("clientProcessId", 0, "change nothing; editors pass this `number`, and again in initialize")
	return command
}

func (c console) name(file *source.File) string { return disk.Relative(c.folder, file.Path) }

func (c console) text(out io.Writer) render.Text {
	if out == c.out {
		return render.Text{Out: c.painted, Name: c.name, Colour: c.colour}
	}
	return render.Text{Out: out, Name: c.name}
}

// path gives one spelling for a file, however the command line has it.
func (c console) path(typed string) string {
	return project.AsStored(disk.FS{}, disk.Path(c.folder, "."), disk.Path(c.folder, typed))
}

// request turns the paths of a command line into a request.
func (c console) request(paths []string) analysis.Request {
	request := analysis.Request{Home: c.path("."), Exclude: *c.exclude}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		request.Paths = append(request.Paths, c.path(path))
	}
	for _, folder := range *c.searchPath {
		request.SearchPath = append(request.SearchPath, c.path(folder))
	}
	return request
}

// load checks the paths of a command line, without the solver.
func (c console) load(ctx context.Context, paths []string) (*analysis.Snapshot, error) {
	return c.loadAs(ctx, c.request(paths))
}

// read is load for a command that asks one question, and reports no diagnostics of design.
func (c console) read(ctx context.Context, paths []string) (*analysis.Snapshot, error) {
	request := c.request(paths)
	request.NoDesignRules = true
	return c.loadAs(ctx, request)
}

func (c console) loadAs(ctx context.Context, request analysis.Request) (*analysis.Snapshot, error) {
	snapshot, err := analysis.NewWorkspace(disk.FS{}).Check(ctx, request)
	return snapshot, c.inUsersTerms(err)
}

// inUsersTerms writes the path in an error as the user would.
func (c console) inUsersTerms(err error) error {
	if unreadable, ok := errors.AsType[*project.PathError](err); ok {
		return fmt.Errorf("%s %w", render.Printable(disk.Relative(c.folder, unreadable.Path)), unreadable.Problem)
	}
	return err
}

func (c console) addTimeout(command *cobra.Command) *check.Options {
	options := &check.Options{Schedule: &check.Schedule{Progress: c.meter.Report}}
	command.Flags().DurationVar(&options.Timeout, "timeout", c.timeout, "give the solver this `duration` for each verdict, as in 30s or 2m")
	command.PreRunE = func(*cobra.Command, []string) error {
		options.TimeoutGiven = command.Flags().Changed("timeout")
		if options.Timeout <= 0 {
			return errors.New("--timeout must be more than 0")
		}
		c.meter.Start()
		return nil
	}
	return options
}

// choice is a flag with a few allowed values.
type choice struct {
	value   string
	allowed []string
}

func addChoice(command *cobra.Command, name, usage, initial string, allowed ...string) *choice {
	flag := &choice{initial, allowed}
	command.Flags().Var(flag, name, usage)
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return flag
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("it must be %s", source.List(c.allowed, "or", len(c.allowed)))
	}
	c.value = value
	return nil
}

// patterns is a flag that can be repeated.
type patterns []string

func (p *patterns) String() string { return strings.Join(*p, " ") }
func (p *patterns) Type() string   { return "pattern" }

func (p *patterns) Set(value string) error {
	value = filepath.ToSlash(value)
	if _, ok := ignore.Parse(".", value); !ok {
		return errors.New("a pattern " + ignore.Rule)
	}
	*p = append(*p, value)
	return nil
}

// verdictOn gives the error that sets the exit code for a snapshot.
func verdictOn(snapshot *analysis.Snapshot) error {
	return outcomeOf(snapshot.Diagnostics())
}

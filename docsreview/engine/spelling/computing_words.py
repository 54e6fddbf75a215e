"""Everyday words of programming and technical writing that general dictionaries lack."""

from docsreview.engine.english.word_classes import words

_PROGRAMMING = """
    accessor addon allocator async automagic automagically backend backoff backport backtrace bitmask bitwise blocklist
    breakpoint bringup bytecode callback callee callout changelog checkbox checksum codebase codec combinator completer
    config coroutine currying dataset deallocate debounce deduplicate deque dequeue dereference deserialize destructor
    destructure docstring downcast endian endianness endpoint enqueue enum errno fallthrough falsey falsy filesystem
    frontend functor getter hardcode hashable hostname idempotence idempotency initializer inlining instrumentor
    iterable keepalive lexer lifecycle linter localhost lookahead lookup memoize middleware mixin monorepo multiset
    mutator mutex muxed namespace noop nullable onboard parameterize parametrize passthrough performant plugin polyfill
    postfix preprocess preprocessor profiler pythonic refcount regex regexp releaser repo runtime semver serializable
    serializer sharded sharding significand stateful stderr stdin stdout struct subclass subcommand submodule subprocess
    substring superclass syscall teardown tokenize tokenizer toolchain tooltip traceback transpile trie truthy typedef
    undefine unescape unmarshal updater validator varargs variadic wakeup walkthrough webhook whitespace wildcard
    workflow
"""
_SHORTENED = """
    addr algo alloc appl arg args attr attrs calc cmd compat cond conf conv coord ctor ctx decl defn desc dest dict
    diff dir elem env eval expr func howto idx imag impl infile init inplace intl ints iter kwarg kwargs len lib msg
    num obj param params paren parens pkg pos pred prev prio proc ptr ref repr req resp sched src stmt str subst
    sync thm tmp tty uint usr util utils val var
"""
_KEYWORDS_AND_TOOLS = """
    cgroup chmod chown chroot cpython elif elseif epoll forall foreach fstring gevent goto httpd iframe inet inotify
    inout instanceof isort kqueue malloc mmap mmapped mtime nodejs offsetof oneof printf pthread pthreads readonly
    sizeof sprintf stdlib strftime strptime sudo systemd typeof uber ulimit umount umounted wget zstandard
"""
# Both spellings of each are in print.
_VARIANTS = """
    browseable cacheable discernable extendible invokable mergeable overrideable parseable unparseable upgradeable
    reparametrization writeable vertexes
"""
_BORROWED = "facto fide fortiori hoc mutandis posteriori priori raison sensu situ vitro vivo"
_MATHEMATICS = "bra extremal functionals iff ket perceptron"

COMPUTING_WORDS = words(_PROGRAMMING + _SHORTENED + _KEYWORDS_AND_TOOLS + _VARIANTS + f"{_BORROWED} {_MATHEMATICS}")

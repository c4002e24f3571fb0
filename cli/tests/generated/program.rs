//! Writes a random ARC program: a family of classes whose methods shuffle objects between
//! properties, ivars, locals, globals, weak references, blocks and pools.
//!
//! It is correct by construction: it sends only to what a local or a temporary keeps alive. It
//! prints a digest of each object that it touched, how many are left, and a digest of when they died.

use std::fmt::Write;

use fastrand::Rng;

/// What the programs of one image may do. Each costs the optimiser a different fact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    pub throws: bool,
    /// An exception leaks what its frames held, and the optimiser's frames hold less.
    pub leaks: bool,
    /// Sends of selectors that some receivers lack, which Foundation throws for.
    pub unrecognised: bool,
    pub threads: bool,
    pub swizzles: bool,
    pub reclasses: bool,
    /// Edits of selectors that are made at run time.
    pub open: bool,
    pub forwards: bool,
    pub initialises: bool,
}

/// A method calls only those after it, unless it spends fuel.
const METHODS: usize = 4;
/// Each class, and its superclass.
const SUBCLASSES: [(&str, &str); 4] = [("A$", "N$"), ("B$", "A$"), ("C$", "N$"), ("D$", "C$")];
const LOCALS: [&str; 4] = ["x", "y", "p", "q"];

/// `$` stands for the program's number, which keeps its names apart from the others'.
const BASE: &str = "
@interface Leaf$ : NSObject
@property(nonatomic) long value$;
@end
@implementation Leaf$
+ (instancetype)leaf$:(long)value { Leaf$ *leaf = [self new]; leaf.value$ = value; return leaf; }
- (Leaf$ *)plus$:(Leaf$ *)other { return [Leaf$ leaf$:self.value$ + other.value$]; }
@end
@interface N$ : NSObject { @public long mark; N$ *ivar; }
@property(nonatomic, strong) N$ *a$;
@property(strong) N$ *b$;
@property(nonatomic, weak) N$ *w$;
@property(nonatomic, copy) N$ *(^block$)(N$ *);
+ (instancetype)make$:(N$ *)a;
- (long)weigh$:(N$ *)p;
- (N$ *)pick$:(N$ *)p;
- (void)adopt$:(N$ *)__attribute__((ns_consumed))p;
@end
@interface N$ (Some)
- (long)rare$:(N$ *)p;
- (N$ *)ghost$:(N$ *)p;
@end
static N$ *g$, *h$;
";

const BASE_METHODS: &str = "
+ (instancetype)make$:(N$ *)a { N$ *made = [[self alloc] init]; made.a$ = a; return made; }
- (instancetype)init { if ((self = [super init])) { mark = ++born + 1; live++; } return self; }
- (void)dealloc { mark = -7; live--; }
- (void)adopt$:(N$ *)__attribute__((ns_consumed))p { if (!ivar) ivar = p; }
";

struct Writer {
    random: Rng,
    features: Features,
    /// The first method that the one being written may call.
    first_callee: usize,
}

/// The source of a function `run{seed}`, and of all that it needs.
pub fn write(seed: u64, features: Features) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), features, first_callee: 0 };
    writer.program().replace('$', &seed.to_string())
}

fn signature(name: &str) -> String {
    format!("- (N$ *){name}$:(N$ *)p with:(N$ *)q")
}

impl Writer {
    fn choose<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn class(&mut self) -> &'static str {
        self.choose(&["N$", "A$", "B$", "C$", "D$"])
    }

    fn program(&mut self) -> String {
        let mut text = BASE.to_owned() + "@interface N$ (Work)\n";
        (0..METHODS).for_each(|index| text += &(signature(&format!("m{index}_")) + ";\n"));
        text += "@end\n";
        for (class, superclass) in SUBCLASSES {
            let has_more = superclass == "N$" && self.random.bool();
            let ivars = if has_more { "{ N$ *more; long padding[3]; }" } else { "" };
            _ = writeln!(text, "@interface {class} : {superclass} {ivars}\n@end");
        }
        text +=
            "static N$ *f$(N$ *p, N$ *q) { N$ *r = q.a$; g$ = p.b$; SEE(p); SEE(q); return r; }\n";
        text += &format!("@implementation N${BASE_METHODS}{}", self.readers());
        if self.features.forwards {
            text += "- (id)forwardingTargetForSelector:(SEL)s { return [D$ make$:self]; }\n";
        }
        text += "@end\n@implementation N$ (Work)\n";
        (0..METHODS).for_each(|index| text += &self.method(&format!("m{index}_"), index, false));
        if self.features.swizzles {
            text += &self.method("other", METHODS - 1, false);
        }
        text += "@end\n";
        SUBCLASSES.iter().for_each(|(class, _)| text += &self.subclass(class));
        text + "void run$(void) {
            trace = lives = live = born = 0;
            for (int round = 0; round < 6; round++) @autoreleasepool {
                fuel = 12;
                N$ *root = [(round & 1 ? [B$ class] : [D$ class]) make$:g$];
                @try { h$ = [root m0_$:[A$ make$:h$] with:round ? g$ : [C$ make$:root]]; } @catch (id e) { MIX(5); }
            }
            g$ = h$ = nil;
            printf(\"$: trace %lx, live %ld, lives %lx\\n\", trace, live, lives);
}\n"
    }

    /// Methods that release nothing, across which a caller's retains can stay put off.
    fn readers(&mut self) -> String {
        let rare =
            if self.features.unrecognised && self.random.bool() { "[p rare$:self]" } else { "2" };
        let picked = self.choose(&["p", "self", "self.a$", "p.a$", "ivar", "nil"]);
        format!(
            "- (long)weigh$:(N$ *)p {{ N$ *n = self; long sum = 0;
                for (int i = 0; n && i < 3; i++) {{ sum += n->mark; n = i & 1 ? p : n.a$; }}
                return sum + {rare}; }}
             - (N$ *)pick$:(N$ *)p {{ SEE(p); return FLIP() ? {picked} : p; }}\n"
        )
    }

    fn subclass(&mut self, class: &str) -> String {
        let mut text = format!("@implementation {class}\n");
        if self.random.bool() {
            let index = self.random.usize(..METHODS);
            text += &self.method(&format!("m{index}_"), index, true);
        }
        if self.random.bool() {
            text += &self.readers();
        }
        if self.random.u8(..4) == 0 {
            text += "- (void)dealloc { if (self.a$ && self.a$->mark < 0) born += 1000; }\n";
        }
        if self.features.initialises && self.random.bool() {
            text += "+ (void)initialize { MIX([[self make$:nil] pick$:nil] != nil); }\n";
        }
        if class == "A$" || class == "D$" {
            text += "- (long)rare$:(N$ *)p { SEE(p); return mark; }\n";
        }
        if class == "D$" {
            text += "- (N$ *)ghost$:(N$ *)p { SEE(p); return self.a$; }\n";
        }
        text + "@end\n"
    }

    fn method(&mut self, name: &str, index: usize, overrides: bool) -> String {
        self.first_callee = index + 1;
        let mut body =
            format!("N$ *x = {}, *y = self;\n", self.choose(&["p.a$", "ivar", "g$", "q"]));
        if overrides && self.random.bool() {
            _ = writeln!(body, "x = [super {name}$:{} with:{}];", self.reading(), self.reading());
        }
        (0..self.random.usize(2..7)).for_each(|_| body += &(self.statement(2) + "\n"));
        if self.first_callee < METHODS {
            _ = writeln!(body, "y = [self m{}_$:{} with:x];", index + 1, self.reading());
        }
        format!(
            "{} {{\n{body}SEE(p); SEE(q); SEE(x); SEE(y); return {};\n}}\n",
            signature(name),
            self.reading()
        )
    }

    /// A parameter that is never assigned can be borrowed, so most are left alone.
    fn variable(&mut self) -> &'static str {
        self.choose(&["x", "y", "x", "y", "x", "y", "x", "y", "q"])
    }

    /// An object that lives as long as a send to it does.
    fn receiver(&mut self) -> String {
        let local = self.choose(&["x", "y", "p", "q", "self"]);
        format!("{local}{}", self.choose(&["", "", "", ".a$", ".b$"]))
    }

    /// An expression that changes nothing. An ivar or a global is passed with no count.
    fn reading(&mut self) -> String {
        match self.random.u8(..10) {
            0..4 => self.choose(&["ivar", "g$", "h$", "self.a$", "(N$ *)nil"]).into(),
            _ => self.receiver(),
        }
    }

    fn expression(&mut self) -> String {
        let (receiver, first, second) = (self.receiver(), self.reading(), self.reading());
        match self.random.u8(..12) {
            0 | 1 => format!("[{} make$:{first}]", self.class()),
            2 => format!("[[self class] make$:{first}]"),
            3 => format!("[{receiver} pick$:{first}]"),
            4 => format!("f$({first}, {second})"),
            5 => format!("(FLIP() ? {first} : [{} new])", self.class()),
            6 | 7 if self.first_callee < METHODS => {
                let callee = self.random.usize(self.first_callee..METHODS);
                format!("(fuel-- > 0 ? [{receiver} m{callee}_$:{first} with:{second}] : nil)")
            }
            8 => format!("(fuel-- > 0 ? [{receiver} m0_$:{first} with:{second}] : nil)"),
            9 if self.features.forwards => format!("[{receiver} ghost$:{first}]"),
            _ => first,
        }
    }

    fn block(&mut self, depth: u8) -> String {
        let statements = (0..self.random.usize(1..4)).map(|_| self.statement(depth - 1));
        format!("{{ {} }}", Vec::from_iter(statements).join(" "))
    }

    /// A block literal's body, which has its own copies of the variables.
    fn closure(&mut self, depth: u8) -> String {
        format!(
            "{{ N$ *x0 = x, *y0 = y, *q0 = q; {{ N$ *x = x0, *y = y0, *q = q0; {} SEE(x); SEE(y); SEE(q); }} }}",
            self.block(depth)
        )
    }

    fn statement(&mut self, depth: u8) -> String {
        let Features { throws, unrecognised, threads, .. } = self.features;
        let (variable, local) = (self.variable(), self.choose(&LOCALS));
        let (receiver, reading, value) = (self.receiver(), self.reading(), self.expression());
        match self.random.u8(..if depth > 0 { 28 } else { 19 }) {
            0..3 => format!("{variable} = {value};"),
            3 | 4 => format!("{} = {value};", self.choose(&["ivar", "g$", "h$"])),
            5 | 6 => format!("{local}.{} = {value};", self.choose(&["a$", "b$"])),
            7 => format!("{} = nil;", self.choose(&["ivar", "g$", "h$", "self.a$", "p.a$", "x.b$"])),
            8 => format!("{receiver}.w$ = {reading};"),
            9 => format!("{{ __weak N$ *weak = {local}; {variable} = {value}; N$ *s = weak; SEE_LIFE(s); }}"),
            10 => format!("{{ N$ *s = {receiver}.w$; SEE_LIFE(s); }}"),
            11 => format!("MIX([{receiver} weigh$:{reading}]);"),
            12 => format!("[{receiver} adopt$:{reading}];"),
            13 => format!(
                "MIX([{receiver} isKindOfClass:[{} class]] + 2 * [{local} respondsToSelector:@selector(rare$:)]);",
                self.class()
            ),
            14 => "MIX([[Leaf$ leaf$:born] plus$:[Leaf$ leaf$:3]].value$);".into(),
            15 => format!(
                "{{ N$ *kept = {reading}; {local}.block$ = ^(N$ *n) {{ SEE(kept); return n.a$ ?: kept; }};
                   N$ *(^held)(N$ *) = {receiver}.block$; if (held) {variable} = held({local}); }}"
            ),
            16 if unrecognised => format!(
                "{{ N$ *moved = ivar; h$ = moved; MIX([{receiver} rare$:{local}]); ivar = nil; }}"
            ),
            16 if throws => format!("if (FLIP() && {local}) @throw {local};"),
            17 => self.edit(local),
            19 | 20 => format!("if (FLIP()) {} else {}", self.block(depth), self.block(depth)),
            21 => format!("for (int i = 0; i < 3 && {local}; i++) {}", self.block(depth)),
            22 => format!("@autoreleasepool {}", self.block(depth)),
            23 | 24 if throws || unrecognised => format!(
                "@try {} @catch (id thrown) {{ SEE(x); SEE(h$); }} @finally {{ SEE({local}); }}",
                self.block(depth)
            ),
            25 if threads && !throws => format!("if (fuel-- > 6) on_a_thread(^{});", self.closure(depth)),
            26 if threads && depth == 2 && self.first_callee == 1 => {
                format!("if (fuel == 12 && fuel--) while_shared({local}, ^{});", self.closure(depth))
            }
            27 => format!("^{}();", self.closure(depth)),
            _ => format!("{{ N$ *seen = {value}; SEE({local}); SEE(seen); }}"),
        }
    }

    fn edit(&mut self, local: &str) -> String {
        let Features { swizzles, reclasses, open, .. } = self.features;
        let (class, last) = (self.class(), METHODS - 1);
        let find =
            |selector: &str| format!("class_getInstanceMethod([N$ class], @selector({selector}))");
        match self.random.u8(..3) {
            0 if swizzles => {
                let [one, other] = [format!("m{last}_$:with:"), "other$:with:".into()].map(|it| find(&it));
                format!("method_exchangeImplementations({one}, {other});")
            }
            1 if reclasses => format!(
                "if ({local} && class_getSuperclass(object_getClass({local})) != [NSObject class]) {{
                    Class own = object_getClass({local}), sub = objc_allocateClassPair(own, \"Sub$\", 0);
                    if (sub) {{
                        class_addMethod(sub, @selector(pick$:), imp_implementationWithBlock(^(N$ *n, N$ *m) {{ return n.b$; }}), \"@@:@\");
                        objc_registerClassPair(sub);
                    }}
                    object_setClass({local}, sub ?: own == [B$ class] ? [A$ class] : own);
                }}"
            ),
            2 if open => format!(
                "class_replaceMethod([{class} class], sel_registerName(\"{}\"), imp_implementationWithBlock(^(N$ *n) {{ return n->ivar; }}), \"@@:\");",
                self.choose(&["a$", "b$", "pick$:"])
            ),
            _ => format!("SEE({local});"),
        }
    }
}

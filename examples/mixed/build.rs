fn main() {
    bare_objc_build::compile(["src/shapes.m"]);
}

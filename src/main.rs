fn main() -> std::process::ExitCode {
    testfest::main()
}

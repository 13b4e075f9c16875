// Every way to see or set a file's time. It prints only what does not depend on when it runs.
using System;
using System.IO;
using System.Threading;

class Times {
    // The host dates files by a clock that may be one step of this size behind.
    static readonly TimeSpan Step = TimeSpan.FromMilliseconds(20);

    static void Dates(string what, string path, Action action, Func<string, DateTime> time = null) {
        Thread.Sleep(Step + Step);
        DateTime before = DateTime.UtcNow;
        action();
        DateTime after = DateTime.UtcNow, seen = (time ?? File.GetLastWriteTimeUtc)(path);
        Console.WriteLine($"{what}: {(seen < before - Step ? "earlier" : seen > after ? "later" : "now")}");
    }

    static void Show(string path) =>
        Console.WriteLine($"{path}: {File.GetLastAccessTimeUtc(path):o} {File.GetLastWriteTimeUtc(path):o}");

    static void Main(string[] args) {
        Directory.SetCurrentDirectory(args[0]);
        Dates("create", "a", () => File.Create("a").Close());
        Dates("write", "a", () => File.WriteAllText("a", "text"));
        Dates("append", "a", () => File.AppendAllText("a", "more"));
        Dates("resize", "a", () => { using (var file = File.OpenWrite("a")) file.SetLength(2); });
        Dates("open", "a", () => File.OpenWrite("a").Close());
        Dates("read", "a", () => File.ReadAllText("a"));
        Dates("truncate", "a", () => File.Create("a").Close());
        Dates("creation", "b", () => File.WriteAllText("b", "b"), File.GetCreationTimeUtc);
        Dates("first access", "c", () => File.WriteAllText("c", "c"), File.GetLastAccessTimeUtc);
        Dates("touch", "a", () => File.SetLastWriteTime("a", DateTime.Now));
        Dates("set access", "a", () => File.SetLastAccessTime("a", DateTime.Now));
        Dates("copy", "copy", () => File.Copy("b", "copy"));
        Dates("move", "moved", () => File.Move("c", "moved"));
        Dates("new folder", "f", () => Directory.CreateDirectory("f"));
        Dates("folder in it", "f", () => Directory.CreateDirectory("f/g"));
        Dates("file in it", "f", () => File.WriteAllText("f/a", ""));
        Dates("write in it", "f", () => File.WriteAllText("f/a", "a"));
        Dates("move out", "f", () => File.Move("f/a", "f/g/a"));
        Dates("move in", "f", () => File.Move("f/g/a", "f/a"));
        Dates("delete in it", "f", () => File.Delete("f/a"));
        Dates("future", "b", () => File.SetLastWriteTimeUtc("b", new DateTime(2200, 1, 1)), File.GetCreationTimeUtc);

        File.SetLastWriteTimeUtc("copy", File.GetLastWriteTimeUtc("a"));
        Console.WriteLine(File.GetLastWriteTimeUtc("copy") == File.GetLastWriteTimeUtc("a"));
        File.SetLastAccessTimeUtc("a", new DateTime(1985, 1, 2, 3, 4, 5, 678));
        File.SetLastWriteTimeUtc("a", new DateTime(1969, 7, 20, 20, 17, 40));
        Show("a");
        File.SetCreationTimeUtc("a", new DateTime(1990, 1, 1));
        Show("a");
        Console.WriteLine($"{File.GetCreationTimeUtc("a"):o}");
        File.SetLastWriteTimeUtc("a", new DateTime(1999, 1, 2, 3, 4, 5, 678));
        File.Copy("a", "old");
        Show("old");
        new DirectoryInfo("f") { LastWriteTimeUtc = new DateTime(2001, 1, 1), LastAccessTimeUtc = new DateTime(2002, 1, 1) }.Refresh();
        Show("f");
        Show("absent");
    }
}

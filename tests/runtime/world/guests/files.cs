// Uses File, Directory, FileStream, FileInfo and Path under the empty folder that it is given.
using System;
using System.IO;
using System.Linq;
using System.Text;

static class Files
{
    static void Try(string what, Action action)
    {
        try { action(); Console.WriteLine(what + ": done"); }
        catch (Exception e) { Console.WriteLine(what + ": " + e.GetType().Name); }
    }

    static string Tree() => string.Join(" ",
        Directory.GetFileSystemEntries(".", "*", SearchOption.AllDirectories).OrderBy(p => p, StringComparer.Ordinal));

    static void Main(string[] args)
    {
        Directory.SetCurrentDirectory(args[0]);
        Directory.CreateDirectory("a/b/c");
        File.WriteAllLines("a/één.txt", new[] { "one", "två" });
        File.AppendAllText("a/b/../één.txt", "three");
        Console.WriteLine(string.Join("|", File.ReadLines("a/één.txt")));
        File.WriteAllBytes("big.bin", Enumerable.Range(0, 20000).Select(i => (byte)i).ToArray());
        File.Copy("big.bin", "a/b/copy.bin");
        File.Move("a/b/copy.bin", "a/moved.bin");
        Console.WriteLine(File.ReadAllBytes("a/moved.bin").Sum(b => b) + " " + Tree());

        using (var stream = new FileStream("big.bin", FileMode.Open, FileAccess.ReadWrite, FileShare.Read))
        {
            stream.Seek(-4, SeekOrigin.End);
            new BinaryWriter(stream).Write(1234567890123L);
            stream.Flush(true);
            stream.Lock(0, 10);
            stream.Unlock(0, 10);
            stream.Position -= 8;
            Console.WriteLine(stream.Length + " " + new BinaryReader(stream).ReadInt64());
            Try("a second writer", () => File.WriteAllText("big.bin", "lost"));
            Try("a reader that shares", () => File.Open("big.bin", FileMode.Open, FileAccess.Read, FileShare.ReadWrite).Close());
            stream.SetLength(10);
        }
        using (new FileStream("scratch", FileMode.CreateNew, FileAccess.Write, FileShare.None, 1, FileOptions.DeleteOnClose))
            Console.WriteLine(File.Exists("scratch"));
        using (var writer = new StreamWriter("wide.txt", false, Encoding.Unicode))
            writer.Write("wide");
        Console.WriteLine(File.Exists("scratch") + " " + File.ReadAllText("wide.txt"));

        File.SetLastWriteTimeUtc("big.bin", new DateTime(1999, 12, 31, 23, 59, 58, 500));
        var info = new FileInfo("big.bin") { IsReadOnly = true };
        Console.WriteLine($"{info.Length} {info.Attributes} {info.LastWriteTimeUtc:o} {info.Extension}");
        info.IsReadOnly = false;
        File.Replace("wide.txt", "big.bin", "backup.bin");
        Directory.Move("a/b", "d");
        Console.WriteLine(new DirectoryInfo("a").GetFiles("*.txt").Single().Length + " " + Tree());
        Console.WriteLine($"{File.Exists("a")} {Directory.Exists("a/")} {Directory.Exists("big.bin")} {new FileInfo("no").Exists}");
        Console.WriteLine(Path.GetFullPath("d/c/../x") == Path.Combine(Environment.CurrentDirectory, "d", "x"));

        Try("read a missing file", () => File.ReadAllText("no"));
        Try("write in a missing folder", () => File.WriteAllText("no/file", ""));
        Try("list a missing folder", () => Directory.GetFiles("no"));
        Try("enter a missing folder", () => Directory.SetCurrentDirectory("no"));
        Try("read a folder", () => File.ReadAllText("a"));
        Try("create twice", () => File.Open("big.bin", FileMode.CreateNew));
        Try("copy over", () => File.Copy("big.bin", "backup.bin"));
        Try("copy onto itself", () => File.Copy("big.bin", "big.bin", true));
        Try("move over", () => File.Move("big.bin", "backup.bin"));
        Try("delete a missing file", () => File.Delete("no"));
        Try("delete a full folder", () => Directory.Delete("a"));
        Try("make a folder in a file", () => Directory.CreateDirectory("big.bin/x"));
        Try("a long name", () => File.WriteAllText(new string('x', 300), ""));
        Directory.Delete("a", true);
        Console.WriteLine(Tree());
    }
}

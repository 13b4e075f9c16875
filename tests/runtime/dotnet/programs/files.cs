// Files and folders, in the folder that the first argument names.
string folder = Directory.CreateDirectory(Path.Combine(args[0], "work", "inner")).Parent.FullName;
string first = Path.Combine(folder, "first.txt"), second = Path.Combine(folder, "second.txt");

void Fails(Action action) {
    try {
        action();
        Console.WriteLine("no failure");
    } catch (Exception e) {
        Console.WriteLine($"{e.GetType().Name} {e.HResult}: {e.Message.Replace(folder, "")}");
    }
}

File.WriteAllLines(first, ["one", "twó"]);
File.AppendAllText(first, "three");
File.Copy(first, second);
File.Move(second, second + ".old");
Console.WriteLine(string.Join("|", File.ReadLines(second + ".old")) + " " + new FileInfo(first).Length);
Console.WriteLine(string.Join(" ", Directory.GetFileSystemEntries(folder).Select(Path.GetFileName).Order()));
Console.WriteLine($"{File.Exists(first)} {File.Exists(second)} {Directory.Exists(args[0])} {File.Exists("/no/such/file")}");

using (var stream = new FileStream(first, FileMode.Open, FileAccess.ReadWrite, FileShare.None)) {
    stream.Seek(-5, SeekOrigin.End);
    stream.WriteByte((byte)'T');
    stream.SetLength(11);
    Fails(() => File.ReadAllText(first));
}
Console.WriteLine(await File.ReadAllTextAsync(first));

Fails(() => File.ReadAllText(second));
Fails(() => File.ReadAllText(Path.Combine(second, "deeper")));
Fails(() => File.Open(first, FileMode.CreateNew));
Fails(() => File.Copy(first, second + ".old"));
Fails(() => File.ReadAllText(folder));
Fails(() => Directory.Delete(folder));
Directory.Delete(folder, true);
Console.WriteLine(Directory.Exists(folder) + " " + DateTime.Now.Kind);

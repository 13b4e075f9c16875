// What depends on a run's seed and start time. The argument says which part to run.
using System;
using System.IO;
using System.Security.Cryptography;
using System.Threading;

class Start {
    static void Chance() {
        var bytes = new byte[8];
        RandomNumberGenerator.Create().GetBytes(bytes);
        string temporary = Path.GetTempFileName();
        Console.WriteLine(string.Join("\n", Guid.NewGuid(), new Random().NextDouble(), Path.GetRandomFileName(), temporary,
            BitConverter.ToString(bytes), DateTime.UtcNow.Ticks, File.GetLastWriteTimeUtc(temporary).Ticks));
        File.Delete(temporary);
    }

    // Another process writes "theirs" while this one waits for input, and its clock stands still.
    static void Drift(int sleep) {
        Thread.Sleep(sleep);
        File.WriteAllText("first", "1");
        File.Copy("first", "copy");
        File.WriteAllText("same", "1");
        File.SetLastWriteTimeUtc("same", File.GetLastWriteTimeUtc("first"));
        Console.WriteLine("waiting");
        Console.ReadLine();
        File.WriteAllText("last", "2");
        File.SetLastWriteTime("touched", DateTime.Now);
        DateTime previous = DateTime.MinValue;
        foreach (string name in new[] { "before", "first", "theirs", "last", "touched" }) {
            DateTime time = File.GetLastWriteTimeUtc(name);
            if (time <= previous || time > DateTime.UtcNow)
                Console.WriteLine($"{name} is out of order");
            previous = time;
        }
    }

    static void Main(string[] args) {
        switch (args.Length > 0 ? args[0] : "watch") {
        case "chance": Chance(); break;
        case "drift": Drift(int.Parse(args[1])); break;
        case "date": Console.WriteLine($"{DateTime.UtcNow:yyyy-MM-dd HH:mm}"); break;
        case "size": Console.WriteLine(new FileInfo("input").Length + File.ReadAllText("input")); break;
        case "share": File.WriteAllText("shared", ""); break;
        case "watch":
            Thread.Sleep(1000);
            Console.WriteLine(File.GetLastWriteTimeUtc("shared").Ticks);
            break;
        }
    }
}

// Carries out each of its arguments, VERB or VERB:PATH[:PATH], and prints the result or the exception.
using System;
using System.Collections;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Security.Cryptography;

static class World
{
    static object Do(string verb, string path, string other)
    {
        switch (verb)
        {
        case "read": return File.ReadAllText(path);
        case "size": using (var stream = File.OpenRead(path)) return stream.Length > 0;
        case "write": File.WriteAllText(path, "written"); break;
        case "exists": return File.Exists(path) || Directory.Exists(path);
        case "list": return string.Join(" ", Directory.GetFileSystemEntries(path, "*", SearchOption.AllDirectories));
        case "date": return new FileInfo(path).LastWriteTimeUtc.ToString("s");
        case "touch": File.SetLastWriteTime(path, DateTime.Now); break;
        case "protect": File.SetAttributes(path, FileAttributes.ReadOnly); break;
        case "delete": File.Delete(path); break;
        case "mkdir": Directory.CreateDirectory(path); break;
        case "rmdir": Directory.Delete(path, true); break;
        case "copy": File.Copy(path, other); break;
        case "stamp": // the call under File.Copy, with a target that is open only to read
            using (FileStream from = File.OpenRead(path), to = File.OpenRead(other))
                return Type.GetType("Interop+Sys").GetMethod("CopyFile", BindingFlags.Static | BindingFlags.NonPublic)
                    .Invoke(null, new object[] { from.SafeFileHandle, to.SafeFileHandle });
        case "move": File.Move(path, other); break;
        case "cd": Directory.SetCurrentDirectory(path); break;
        case "temporary": return File.Exists(Path.GetTempFileName());
        case "hoard": return Enumerable.Range(0, 600).Select(i => File.OpenRead(path)).ToArray();
        case "places": return $"{Environment.CurrentDirectory} {Environment.GetCommandLineArgs()[0]} {typeof(object).Assembly.Location}";
        case "set": Environment.SetEnvironmentVariable(path, other); break;
        case "variables":
            return string.Join(" ", Environment.GetEnvironmentVariables().Cast<DictionaryEntry>().Select(v => v.Key + "=" + v.Value).OrderBy(v => v));
        case "machine":
            return $"{Environment.MachineName} {Environment.UserName} {Environment.OSVersion} {RuntimeInformation.ProcessArchitecture} {TimeZoneInfo.Local.Id} {DateTime.Now:yyyy-MM-dd HH:mm zzz}";
        case "random":
            var bytes = new byte[8];
            RandomNumberGenerator.Create().GetBytes(bytes);
            return $"{Guid.NewGuid()} {BitConverter.ToString(bytes)} {new Random().Next()} {Path.GetRandomFileName()}";
        case "fold": return "\ufb01\u00b2".Normalize(System.Text.NormalizationForm.FormKC);
        case "culture": return new CultureInfo(path).EnglishName;
        case "socket": return new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        case "resolve": return Dns.GetHostAddresses("tenpin.invalid");
        case "download": return WebRequest.Create("http://tenpin.invalid/");
        case "start": return Process.Start("true");
        }
        return "done";
    }

    static void Main(string[] args)
    {
        foreach (var words in args.Select(arg => (arg + "::").Split(':')))
            try { Console.WriteLine(Do(words[0], words[1], words[2])); }
            catch (Exception e) { Console.WriteLine(e.GetType().Name + ": " + e.Message); }
    }
}

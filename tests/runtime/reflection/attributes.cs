// Custom attributes of every kind of value, on every kind of owner.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using static Show;

[assembly: Note("assembly")]
[assembly: AssemblyTitle("A title")]
[module: Note("module")]

enum Size : long { Small = -5, Large = 1L << 40 }

[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
class NoteAttribute : Attribute {
    readonly object[] values;
    public object Extra;
    public Size[] Sizes;
    public virtual Type Kind { get; set; }
    public NoteAttribute(string text) { values = All(text); }
    public NoteAttribute(object value, int marker) { values = All(value, value?.GetType()); }
    public NoteAttribute(bool a, char b, sbyte c, ushort d, long e, float f, double g, Size h,
                         Type i, int[] j, string[] k, object[] l) {
        values = All(a, b, c, d, e, f, g, h, i, j, k, l);
    }
    public override string ToString() => GetType().Name + Text(All(values, Extra, Sizes, Kind));
}

class LoudAttribute : NoteAttribute { public LoudAttribute() : base("loud") {} }
[AttributeUsage(AttributeTargets.All, Inherited = false)] class OwnAttribute : Attribute {}
class FailingAttribute : Attribute { public FailingAttribute() { throw new FormatException(); } }

[Serializable, Own, Note("naïve ☃"), Note(null), Note(""), Loud(Kind = typeof(int), Extra = 1)]
[Note(true, 'x', -1, 65535, long.MinValue, 1.5f, -2.25, Size.Large, typeof(Dictionary<string, Size[]>),
      new[] {1, 2}, new[] {"a", null}, new object[] {1, "b", Size.Small, null, new[] {2.5}, typeof(Uri)})]
[Note(Size.Small, 0, Extra = new[] {"c"}, Sizes = new[] {Size.Large}, Kind = typeof(List<>))]
[Note(null, 0, Extra = AttributeTargets.Class, Sizes = null, Kind = null)]
class Owner<[Note("type parameter")] T> {
    [Note("field"), NonSerialized] public int Field;
    [Note("property")] public virtual int this[[Note("index")] int i] { [Note("getter")] get => 0; }
    [Note("event")] public event Action Event;
    [Note("constructor")] public Owner() {}
    [Note("method")] [return: Note("result")]
    public virtual int Method<[Note("method parameter")] U>([Note("parameter"), In, Out] ref U value) => 0;
    [Failing] public void Fails() {}
}

class Heir : Owner<int> {
    public override int this[int i] => 1;
    [Loud] public override int Method<U>(ref U value) => 1;
    [DllImport("lanes", EntryPoint = "oil", SetLastError = true, CharSet = CharSet.Unicode)]
    [return: MarshalAs(UnmanagedType.I1)]
    public static extern bool Oil([MarshalAs(UnmanagedType.LPArray, ArraySubType = UnmanagedType.I4,
                                             SizeParamIndex = 1, SizeConst = 3)] int[] boards, int count);
}

struct Record { [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 12)] public string Marshalled; }
[StructLayout(LayoutKind.Explicit)] struct Overlay { [FieldOffset(4)] public int High; }

static class Program {
    static object Describe(MarshalAsAttribute m) => All(m.Value, m.SizeConst, m.SizeParamIndex, m.ArraySubType);

    static void Main() {
        Type owner = typeof(Owner<>), heir = typeof(Heir);
        MethodInfo method = owner.GetMethod("Method"), oil = heir.GetMethod("Oil");
        PropertyInfo indexer = owner.GetProperty("Item");
        foreach (var provider in new ICustomAttributeProvider[] {
                     owner, typeof(Owner<string>), heir, owner.GetGenericArguments()[0],
                     owner.GetField("Field"), indexer, indexer.GetMethod, indexer.GetIndexParameters()[0],
                     owner.GetEvent("Event"), owner.GetConstructors()[0], method, method.ReturnParameter,
                     method.GetParameters()[0], method.GetGenericArguments()[0], heir.GetMethod("Method"),
                     heir.GetField("Field"), owner.Assembly, owner.Module, typeof(Heir[]), oil}) {
            It(() => provider.GetCustomAttributes(true));
            It(() => provider.GetCustomAttributes(typeof(NoteAttribute), false).Length);
            It(() => All(provider.IsDefined(typeof(NoteAttribute), true), provider.IsDefined(typeof(OwnAttribute), true)));
        }
        foreach (var data in owner.GetCustomAttributesData())
            It(() => All(data, data.ConstructorArguments.Select(a => a.ArgumentType),
                         data.NamedArguments.Select(a => All(a.MemberInfo, a.IsField, a.TypedValue.ArgumentType))));
        It(() => All(method.CustomAttributes, method.GetParameters()[0].CustomAttributes, owner.Module.CustomAttributes));
        It(() => Attribute.GetCustomAttributes(heir.GetProperty("Item"), true));
        It(() => Attribute.GetCustomAttributes(heir.GetMethod("Method").GetParameters()[0], typeof(NoteAttribute), true));
        It(() => owner.Assembly.GetCustomAttribute<AssemblyTitleAttribute>().Title);
        It(() => owner.GetMethod("Fails").GetCustomAttributes(false));
        It(() => owner.GetMethod("Fails").IsDefined(typeof(FailingAttribute)));
        It(() => indexer.GetCustomAttribute<NoteAttribute>() == indexer.GetCustomAttribute<NoteAttribute>());
        var import = oil.GetCustomAttribute<DllImportAttribute>();
        It(() => All(import.Value, import.EntryPoint, import.SetLastError, import.CharSet));
        It(() => Describe(oil.GetParameters()[0].GetCustomAttribute<MarshalAsAttribute>()));
        It(() => Describe(oil.ReturnParameter.GetCustomAttribute<MarshalAsAttribute>()));
        It(() => Describe(typeof(Record).GetField("Marshalled").GetCustomAttribute<MarshalAsAttribute>()));
        It(() => typeof(Overlay).GetField("High").GetCustomAttribute<FieldOffsetAttribute>().Value);
    }
}
